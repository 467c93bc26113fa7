/** What the recurrent networks of Yin et al. and Liu et al. share: inputs, pooling and training. */
import { sum } from "es-toolkit";
import { z } from "zod";
import type { Token } from "../../document/model.js";
import {
  dense,
  denseWeights,
  drop,
  gatherRows,
  joined,
  matMul,
  type Pass,
  startsOf,
} from "../../neural/differentiable.js";
import { drawn, type NamedEntry } from "../../neural/initialisers.js";
import type { Matrix } from "../../neural/kernels.js";
import { forwardLstm } from "../../neural/lstm.js";
import { memoize } from "../../support/collections.js";
import type { Random } from "../../support/random.js";
import type { Problem, Resolver } from "../resolver.js";
import { type Design, ranker } from "./ranker.js";
import {
  openStaticVectors,
  staticOptionsSchema,
  type StaticVectors,
  valuesOf,
} from "./static-vectors.js";
import { CANDIDATE_FEATURES, pairsOf, ZERO_FEATURES } from "./syntactic-features.js";

/** As in Yin et al.'s code for their 2018 paper. */
export const WORD_UNITS = 100;
export const WORDS_EACH_SIDE = 10;

export const FEATURE_COUNT: number = Object.keys({
  ...ZERO_FEATURES,
  ...CANDIDATE_FEATURES,
}).length;

/** `undefined` is a place without a word: a gap, or what lies beyond a sentence's edge. */
export type Text = readonly (Token | undefined)[];

/** Sequences that lie end to end in one matrix. */
export interface Sequences {
  readonly rows: Matrix;
  readonly lengths: readonly number[];
}

export const tokensOf = ({ document }: Problem, sentence: number): readonly Token[] =>
  document.sentences[sentence]!.tokens;

/** For each row of sequences with these lengths, the index of its sequence. */
function ownersOf(lengths: readonly number[]): Int32Array {
  const owners = new Int32Array(sum(lengths));
  startsOf(lengths).forEach((start, at) => owners.fill(at, start, start + lengths[at]!));
  return owners;
}

const featuresOf = memoize((problem: Problem): Float32Array =>
  joined(
    pairsOf(problem).flatMap((pair) => [
      valuesOf(ZERO_FEATURES, pair.gap),
      valuesOf(CANDIDATE_FEATURES, pair),
    ]),
  ),
);

/** Some zeros on one pass through a network. A pair is a zero with one of its candidates. */
export class Batch {
  readonly pass: Pass;
  readonly problems: readonly Problem[];
  readonly #vectors: StaticVectors;

  constructor(pass: Pass, problems: readonly Problem[], vectors: StaticVectors) {
    this.pass = pass;
    this.problems = problems;
    this.#vectors = vectors;
  }

  /** How many candidates each zero has. */
  get sizes(): number[] {
    return this.problems.map(({ candidates }) => candidates.length);
  }

  /** [pairs, FEATURE_COUNT]: Chen and Ng's features. */
  features(): Matrix {
    const values = joined(this.problems.map(featuresOf));
    return this.pass.tensorFlow.tf.tensor2d(values, [values.length / FEATURE_COUNT, FEATURE_COUNT]);
  }

  /** [words, WORD_UNITS]. A distinct word is projected once. An empty text is one empty place. */
  words(textsOf: (problem: Problem) => readonly Text[]): Sequences {
    const distinct = new Map<Float32Array, number>();
    const texts = this.problems.flatMap((problem) =>
      textsOf(problem).map((text) =>
        (text.length > 0 ? text : [undefined]).map((token) => {
          const vector = this.#vectors.of(token, problem.document.language);
          if (!distinct.has(vector)) distinct.set(vector, distinct.size);
          return distinct.get(vector)!;
        }),
      ),
    );
    const shape: [number, number] = [distinct.size, this.#vectors.width];
    const table = this.pass.tensorFlow.tf.tensor2d(joined([...distinct.keys()]), shape);
    const rows = this.pick(drop(this.pass, dense(this.pass, "words", table, true)), texts.flat());
    return { rows, lengths: texts.map(({ length }) => length) };
  }

  /** The states of the LSTM of this name over each text. */
  read(name: string, textsOf: (problem: Problem) => readonly Text[]): Sequences {
    const { rows, lengths } = this.words(textsOf);
    return { rows: forwardLstm(this.pass, name, lengths, rows), lengths };
  }

  /** The LSTMs `before` and `after`, which each run over their side of the gap towards it. */
  aroundGap(): Sequences[] {
    const side = (name: string, cut: (tokens: readonly Token[], gap: number) => Text): Sequences =>
      this.read(name, (problem) => [
        cut(tokensOf(problem, problem.zero.sentence), problem.zero.position).slice(
          -WORDS_EACH_SIDE,
        ),
      ]);
    return [
      side("before", (tokens, gap) => tokens.slice(0, gap)),
      side("after", (tokens, gap) => tokens.slice(gap).reverse()),
    ];
  }

  pick(matrix: Matrix, rows: readonly number[]): Matrix {
    return gatherRows(this.pass.tensorFlow, matrix, Int32Array.from(rows));
  }

  /** Each row as often as `counts` says: by default, a zero's for each of its candidates. */
  repeat(matrix: Matrix, counts: readonly number[] = this.sizes): Matrix {
    return gatherRows(this.pass.tensorFlow, matrix, ownersOf(counts));
  }

  /** Each sequence's rows, weighted by a softmax over their `logits`. Without any, their mean. */
  pool({ rows, lengths }: Sequences, logits?: Matrix): Matrix {
    const { tf, kernels } = this.pass.tensorFlow;
    const owners = ownersOf(lengths);
    const add = (values: Matrix): Matrix =>
      tf.customGrad(() => ({
        value: kernels.sumRows(values, owners, lengths.length),
        gradFunc: (gradient: Matrix) => tf.gather(gradient, tf.tensor1d(owners, "int32")),
      }))(values);
    if (!logits) return add(rows).div(tf.tensor2d(Float32Array.from(lengths), [lengths.length, 1]));
    // Less each sequence's largest, so that no power overflows.
    const largest = new Float32Array(lengths.length).fill(-Infinity);
    logits.dataSync().forEach((logit, row) => {
      largest[owners[row]!] = Math.max(logit, largest[owners[row]!]!);
    });
    const shifts = Float32Array.from(owners, (owner) => largest[owner]!);
    const powers = logits.sub<Matrix>(tf.tensor2d(shifts, logits.shape)).exp<Matrix>();
    return add(rows.mul<Matrix>(powers.div(this.repeat(add(powers), lengths))));
  }

  /** Side by side. */
  join(parts: readonly Matrix[]): Matrix {
    return this.pass.tensorFlow.tf.concat([...parts], 1);
  }

  /** [rows, outputs], through the tanh layers and the linear one of `scorerWeights`. */
  score(name: string, input: Matrix): Matrix {
    const { pass } = this;
    let hidden = input;
    for (let layer = 0; `${name}${layer}.weight` in pass.weights; layer++) {
      hidden = drop(pass, dense(pass, name + layer, hidden).tanh());
    }
    return matMul(pass.tensorFlow, hidden, pass.weights[name]!);
  }
}

/** `widths` are the input's, each tanh layer's and the output's. A softmax needs no last bias. */
export function scorerWeights(
  name: string,
  widths: readonly number[],
  random: Random,
): NamedEntry[] {
  const hidden = widths.slice(1, -1);
  return [
    ...hidden.flatMap((width, at) => denseWeights(name + at, widths[at]!, width, random)),
    drawn(name, widths.at(-2)!, widths.at(-1)!, random),
  ];
}

export const recurrentOptionsSchema = staticOptionsSchema.extend({
  /** Of each LSTM direction. The other layers are multiples of it. */
  units: z.int().positive().max(1024),
});

export type RecurrentOptions = z.infer<typeof recurrentOptionsSchema>;

export const TRAINING_DEFAULTS: Omit<RecurrentOptions, "units" | "embeddings"> = {
  epochs: 4,
  learningRate: 2e-3,
  warmUp: 0.05,
  dropout: 0.2,
  batchSize: 32,
  loss: "any",
};

export interface Network {
  /** All but the projection of the word vectors. */
  weights(random: Random): NamedEntry[];
  /** [pairs, 1] */
  scores(batch: Batch): Matrix;
  /** Every weight, from earlier training, in place of random ones. */
  readonly trained?: readonly NamedEntry[];
}

export function recurrentRanker(
  name: string,
  { options, changed }: { options: RecurrentOptions; changed: readonly string[] },
  network: Network,
): Resolver {
  return ranker({ name, version: "1", options, changed }, async (context): Promise<Design> => {
    const vectors = await openStaticVectors(options.embeddings, context);
    const untrained = (random: Random): NamedEntry[] => [
      ...denseWeights("words", vectors.width, WORD_UNITS, random),
      ...network.weights(random),
    ];
    return {
      options,
      checksum: vectors.checksum,
      details: { size: `${options.units} units`, embeddingsChecksum: vectors.checksum },
      initialWeights: (random) => [...(network.trained ?? untrained(random))],
      open: async () => ({
        groupOf: (problem) => problem,
        scores: (pass, groups) => network.scores(new Batch(pass, groups.flat(), vectors)),
      }),
    };
  });
}
