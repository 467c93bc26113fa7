/** BERT's feature-extraction mode (Aloraini and Poesio 2020, section 4.3). */
import { z } from "zod";
import { PRECISIONS } from "../../encoder/checkpoint.js";
import { layersOf } from "../../encoder/layers.js";
import type { JsonObject } from "../../support/hash.js";
import { settleOptions } from "../options.js";
import { type Design, rankerOptionsSchema } from "../ranker/design.js";
import { ranker } from "../ranker/resolver.js";
import type { Resolver } from "../resolver.js";
import { openWindowStates } from "../window-states.js";
import { batchOf, wordsOf } from "./inputs.js";
import { initialWeights, scores } from "./network.js";

const NAME = "bert-features";

const schema = rankerOptionsSchema.extend({
  /** Of each LSTM direction and each dense layer. The published network has 300. */
  units: z.int().positive(),
  precision: z.enum(PRECISIONS),
});

const DEFAULTS: z.infer<typeof schema> = {
  units: 64,
  epochs: 4,
  learningRate: 2e-3,
  warmUp: 0.05,
  dropout: 0.2,
  batchSize: 8,
  loss: "any",
  precision: "fp32",
};

export function bertFeatures(given: JsonObject, setting = "last4"): Resolver {
  const { options, changed } = settleOptions(NAME, schema, DEFAULTS, given);
  const identity = { name: NAME, version: "1", layers: setting, options, changed };
  return ranker(identity, async (context): Promise<Design> => {
    const encoder = { ...context.encoder!, precision: options.precision };
    const layers = layersOf(setting, encoder.config.num_hidden_layers);
    const shape = { layers: layers.length, width: encoder.config.hidden_size };
    return {
      options,
      checksum: encoder.checksum,
      details: { size: `${options.units} units` },
      initialWeights: (random) => initialWeights(shape, options.units, random),
      async open(documents, work) {
        const wanted = { ...work, layers, spansOf: wordsOf };
        const states = await openWindowStates(encoder, documents, wanted);
        return {
          groupOf: ({ zero }) => states.placementOf(zero).window,
          scores: (pass, groups) => scores(pass, batchOf(groups.flat(), states, shape)),
        };
      },
    };
  });
}
