/** BERT's fine-tuning mode (Aloraini and Poesio 2020, section 4.3): a linear scorer on top. */
import { z } from "zod";
import { PRECISIONS } from "../../encoder/checkpoint.js";
import { layersOf } from "../../encoder/layers.js";
import { openPretrained } from "../../encoder/pretrained.js";
import { filled } from "../../learning/initialisers.js";
import { blockWeights } from "../../learning/transformer.js";
import { range } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import type { JsonObject } from "../../support/hash.js";
import { settleOptions } from "../options.js";
import { type Design, rankerOptionsSchema } from "../ranker/design.js";
import { ranker } from "../ranker/resolver.js";
import type { Resolver } from "../resolver.js";
import { openWindowStates } from "../window-states.js";
import { SCORER, scores } from "./network.js";

const NAME = "bert-finetuned";

const schema = rankerOptionsSchema.extend({
  /** How many blocks are trained, counted down from the layer that the scorer reads. */
  blocks: z.int().positive(),
  /** The scorer starts from nothing, so it needs a higher rate than the blocks. */
  scorerRate: z.number().positive(),
  /** Of the frozen blocks. */
  precision: z.enum(PRECISIONS),
});

const DEFAULTS: z.infer<typeof schema> = {
  blocks: 2,
  epochs: 3,
  learningRate: 5e-5,
  scorerRate: 1e-3,
  warmUp: 0.1,
  dropout: 0.1,
  batchSize: 8,
  loss: "any",
  precision: "fp32",
};

function trainedBlocks(layers: string, depth: number, count: number): number[] {
  const [top = 0, ...others] = layersOf(layers, depth);
  if (others.length > 0) throw new InputError(`${NAME} reads one layer, and ${layers} is a mix`);
  if (count > top) {
    throw new InputError(
      `options of ${NAME}: blocks: layer ${top} has ${top} to train, not ${count}`,
    );
  }
  return range(top + 1 - count, top + 1);
}

export function bertFinetuned(given: JsonObject, layers = "12"): Resolver {
  const { options, changed } = settleOptions(NAME, schema, DEFAULTS, given);
  const identity = { name: NAME, version: "1", layers, options, changed };
  return ranker(identity, async (context): Promise<Design> => {
    const encoder = { ...context.encoder!, precision: options.precision };
    const blocks = trainedBlocks(layers, encoder.config.num_hidden_layers, options.blocks);
    const pretrained = await openPretrained(encoder);
    const below = blocks[0] === 1 ? [] : [blocks[0]! - 1];
    return {
      options,
      checksum: encoder.checksum,
      details: { size: `top ${options.blocks} of ${blocks.at(-1)} blocks` },
      initialWeights: () => [
        ...blockWeights(pretrained, blocks),
        filled(SCORER, 3 * encoder.config.hidden_size, 1),
      ],
      rateOf: (name) => (name === SCORER ? options.scorerRate : options.learningRate),
      async open(documents, work) {
        const states = await openWindowStates(encoder, documents, { ...work, layers: below });
        return {
          groupOf: ({ zero }) => states.placementOf(zero).window,
          scores: (pass, groups) => scores(pass, { encoder, pretrained, blocks, states }, groups),
        };
      },
    };
  });
}
