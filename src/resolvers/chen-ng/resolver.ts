/** After Chen and Ng (2016): two tanh towers, whose outputs' scaled cosine is a pair's score. */
import { z } from "zod";
import { loadEncoder } from "../../encoder/encoder.js";
import { defaultEncoder } from "../../encoder/model-files.js";
import { openPretrained } from "../../encoder/pretrained.js";
import { gatherRows } from "../../learning/differentiable.js";
import type { Matrix } from "../../learning/kernels.js";
import { dense, denseWeights, drop, joined, type Pass } from "../../learning/network-parts.js";
import type { JsonObject } from "../../support/hash.js";
import { settleOptions } from "../options.js";
import { type Design, rankerOptionsSchema } from "../ranker/design.js";
import { ranker } from "../ranker/resolver.js";
import type { Resolver } from "../resolver.js";
import { inputReader, type Inputs, inputWidths } from "./inputs.js";

const NAME = "chen-ng";

/** Keeps the length of an all-zero output from being 0. */
const TINY = 1e-12;

const schema = rankerOptionsSchema.extend({
  /** Each tower's layers. */
  units: z.array(z.int().positive()).min(1),
  /** What the cosine is multiplied by. */
  scale: z.number().positive(),
  /** The checkpoint whose input table gives the word vectors. None of its blocks is run. */
  embeddings: z.string().min(1),
});

type Options = z.infer<typeof schema>;

const DEFAULTS: Omit<Options, "embeddings"> = {
  units: [100, 75, 50],
  scale: 10,
  epochs: 10,
  learningRate: 1e-3,
  warmUp: 0.05,
  dropout: 0.1,
  batchSize: 20,
  loss: "any",
};

function scores(pass: Pass, inputs: readonly Inputs[], { units, scale }: Options): Matrix {
  const tower = (name: string, rows: readonly (readonly Float32Array[])[]): Matrix => {
    const values = joined(rows.flat());
    const output = units.reduce(
      (input, _, at) => dense(pass, name + at, at ? drop(pass, input) : input, at === 0).tanh(),
      pass.tensorFlow.tf.tensor2d(values, [rows.length, values.length / rows.length]),
    );
    return output.mul(output.square().sum(1, true).add(TINY).rsqrt());
  };
  const zeros = tower(
    "zero",
    inputs.map(({ zero }) => zero),
  );
  const candidates = tower(
    "candidate",
    inputs.flatMap((each) => each.candidates),
  );
  const owners = Int32Array.from(inputs.flatMap((each, zero) => each.candidates.map(() => zero)));
  return candidates
    .mul(gatherRows(pass.tensorFlow, zeros, owners))
    .sum(1, true)
    .mul(scale);
}

export function chenNg(given: JsonObject): Resolver {
  const defaults = { ...DEFAULTS, embeddings: defaultEncoder() };
  const { options, changed } = settleOptions(NAME, schema, defaults, given);
  const { units } = options;
  return ranker(
    { name: NAME, version: "1", options, changed },
    async (context): Promise<Design> => {
      const encoder = await loadEncoder({ ...context, encoder: options.embeddings });
      const inputsOf = inputReader(encoder, await openPretrained(encoder));
      return {
        options,
        checksum: encoder.checksum,
        details: { size: `${units.join("/")} units`, embeddingsChecksum: encoder.checksum },
        initialWeights: (random) =>
          Object.entries(inputWidths(encoder.config.hidden_size)).flatMap(([name, width]) =>
            units.flatMap((size, at) =>
              denseWeights(name + at, units[at - 1] ?? width, size, random),
            ),
          ),
        open: async () => ({
          groupOf: (problem) => problem,
          scores: (pass, groups) => scores(pass, groups.flat().map(inputsOf), options),
        }),
      };
    },
  );
}
