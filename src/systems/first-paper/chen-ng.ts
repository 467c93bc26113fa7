/** After Chen and Ng (2016): two tanh towers, whose outputs' scaled cosine is a pair's score. */
import { z } from "zod";
import {
  dense,
  denseWeights,
  drop,
  gatherRows,
  joined,
  type Pass,
} from "../../neural/differentiable.js";
import { defaultEncoder } from "../../neural/encoder/model-files.js";
import type { Matrix } from "../../neural/kernels.js";
import { memoize } from "../../support/collections.js";
import type { JsonObject } from "../../support/hash.js";
import { type Problem, type Resolver, settleOptions } from "../resolver.js";
import { type Design, ranker } from "./ranker.js";
import {
  openStaticVectors,
  staticOptionsSchema,
  type StaticVectors,
  valuesOf,
} from "./static-vectors.js";
import { CANDIDATE_FEATURES, governingVerb, pairsOf, ZERO_FEATURES } from "./syntactic-features.js";

/** Each is the parts of one row of its tower's input: word vectors, then features. */
interface Inputs {
  readonly zero: readonly Float32Array[];
  readonly candidates: readonly (readonly Float32Array[])[];
}

function inputWidths(width: number): { zero: number; candidate: number } {
  return {
    zero: 2 * width + Object.keys(ZERO_FEATURES).length,
    candidate: width + Object.keys(CANDIDATE_FEATURES).length,
  };
}

/** Returns a reader of problems that have candidates. It remembers each. */
function inputReader(vectors: StaticVectors): (problem: Problem) => Inputs {
  return memoize((problem: Problem): Inputs => {
    const { document, zero } = problem;
    const word = (sentence: number, index = -1): Float32Array =>
      vectors.of(document.sentences[sentence]!.tokens[index], document.language);
    const pairs = pairsOf(problem);
    const { gap } = pairs[0]!;
    return {
      zero: [
        word(zero.sentence, zero.position - 1),
        word(zero.sentence, zero.predicate ?? governingVerb(gap.around)),
        valuesOf(ZERO_FEATURES, gap),
      ],
      candidates: pairs.map((pair) => [
        word(pair.candidate.sentence, pair.candidate.head),
        valuesOf(CANDIDATE_FEATURES, pair),
      ]),
    };
  });
}

const NAME = "chen-ng";

/** Keeps the length of an all-zero output from being 0. */
const TINY = 1e-12;

const schema = staticOptionsSchema.extend({
  /** Each tower's layers. */
  units: z.array(z.int().positive()).min(1),
  /** What the cosine is multiplied by. */
  scale: z.number().positive(),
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
      const vectors = await openStaticVectors(options.embeddings, context);
      const inputsOf = inputReader(vectors);
      return {
        options,
        checksum: vectors.checksum,
        details: { size: `${units.join("/")} units`, embeddingsChecksum: vectors.checksum },
        initialWeights: (random) =>
          Object.entries(inputWidths(vectors.width)).flatMap(([name, width]) =>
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
