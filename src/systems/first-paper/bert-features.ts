/** BERT's feature-extraction mode (Aloraini and Poesio 2020, section 4.3). */
import type { Tensor3D } from "@tensorflow/tfjs";
import { range } from "es-toolkit";
import { z } from "zod";
import { windowStart } from "../../document/candidates.js";
import type { Document, Span } from "../../document/model.js";
import {
  dense,
  denseWeights,
  drop,
  gatherRows,
  matMul,
  type Pass,
  POOLINGS,
  poolSequences,
  relu,
  startsOf,
  timesInput,
} from "../../neural/differentiable.js";
import { PRECISIONS } from "../../neural/encoder/checkpoint.js";
import { layersOf } from "../../neural/encoder/encoder.js";
import type { PieceStates, SegmentedWindow } from "../../neural/encoder/vectors.js";
import type { PieceRange, Query } from "../../neural/encoder/windows.js";
import { drawn, filled, type NamedEntry } from "../../neural/initialisers.js";
import type { Matrix } from "../../neural/kernels.js";
import { biLstm, biLstmWeights } from "../../neural/lstm.js";
import { wideLstm } from "../../neural/wide-lstm.js";
import { groupBy } from "../../support/collections.js";
import type { JsonObject } from "../../support/hash.js";
import type { Random } from "../../support/random.js";
import { type Problem, type Resolver, settleOptions } from "../resolver.js";
import { type Design, ranker, rankerOptionsSchema } from "./ranker.js";
import { openWindowStates } from "./windows.js";

// The two texts that the bi-attentive network compares: around the gap, and the candidate.

const WORDS_EACH_SIDE = 10;
const CANDIDATE_WORDS = 8;

/** Every word of a zero's window. */
export function wordsOf(
  { sentences }: Document,
  { zero, firstSentence }: Omit<Query, "spans">,
): Span[] {
  return range(firstSentence, zero.sentence + 1).flatMap((sentence) =>
    sentences[sentence]!.tokens.map((_, start) => ({ sentence, start, end: start + 1 })),
  );
}

interface Batch {
  /** [layers, words, width]: each word's mean over its pieces, once however often it is used. */
  readonly words: Float32Array;
  readonly wordCount: number;
  /** The distinct texts, as rows of `words`. */
  readonly texts: readonly (readonly number[])[];
  /** For each pair, the index of its zero's text and of its candidate's. */
  readonly pairs: readonly (readonly [zero: number, candidate: number])[];
}

/** The zero's text, with the gap's marker in the middle, and then each candidate's. */
function textsOf({ document, zero, candidates }: Problem, states: PieceStates): PieceRange[][] {
  const [before, after, ...pieces] = states.placementOf(zero).ranges;
  const words = wordsOf(document, { zero, firstSentence: windowStart(document, zero.sentence) });
  const indexOf = (sentence: number, token: number): number =>
    words.filter((word) => word.sentence < sentence).length + token;
  const gap = indexOf(zero.sentence, zero.position);
  return [
    [
      ...pieces.slice(Math.max(0, gap - WORDS_EACH_SIDE), gap),
      [before![1], after![0]],
      ...pieces.slice(gap, gap + WORDS_EACH_SIDE),
    ],
    ...candidates.map(({ sentence, start, end }) =>
      pieces.slice(indexOf(sentence, start), indexOf(sentence, end)).slice(-CANDIDATE_WORDS),
    ),
  ];
}

/** Numbers things in order of first sight, by their JSON. */
function numbering<T>(): { items: T[]; numberOf(item: T): number } {
  const [items, numbers] = [[] as T[], new Map<string, number>()];
  const numberOf = (item: T): number => {
    const key = JSON.stringify(item);
    if (!numbers.has(key)) numbers.set(key, items.push(item) - 1);
    return numbers.get(key)!;
  };
  return { items, numberOf };
}

export function batchOf(
  problems: readonly Problem[],
  states: PieceStates,
  { layers, width }: { layers: number; width: number },
): Batch {
  const windowOf = ({ zero }: Problem): SegmentedWindow => states.placementOf(zero).window;
  const windows = [...new Set(problems.map(windowOf))];
  const words = numbering<{ window: number; pieces: PieceRange }>();
  const texts = numbering<number[]>();
  const pairs = problems.flatMap((problem) => {
    const window = windows.indexOf(windowOf(problem));
    const [zero, ...candidates] = textsOf(problem, states).map((text) =>
      texts.numberOf(text.map((pieces) => words.numberOf({ window, pieces }))),
    );
    return candidates.map((candidate) => [zero!, candidate] as const);
  });

  const wordCount = words.items.length;
  const values = new Float32Array(layers * wordCount * width);
  for (const [at, own] of groupBy(range(0, wordCount), (word) => words.items[word]!.window)) {
    states.read(windows[at]!, (source, layer) => {
      for (const word of own) {
        const rows = windows[at]!.rows.slice(...words.items[word]!.pieces);
        const [target, share] = [(layer * wordCount + word) * width, 1 / rows.length];
        for (const row of rows) {
          for (let unit = 0; unit < width; unit++) {
            values[target + unit]! += share * source[row * width + unit]!;
          }
        }
      }
    });
  }
  return { words: values, wordCount, texts: texts.items, pairs };
}

// The bi-attentive network (McCann et al. 2017), which Peters et al. (2019) put on frozen BERT.

const MAXOUT_LAYERS = ["maxout1", "maxout2"];
const MAXOUT_PIECES = 2;

/** From this many units on, the gates are worth the many calls of tensor operations. */
const WIDE_UNITS = 128;

/** Added to padding's logits. Minus infinity would give NaN. */
const MASKED = -1e9;

export function initialWeights(
  { layers, width }: { layers: number; width: number },
  units: number,
  random: Random,
): NamedEntry[] {
  const both = 2 * units;
  return [
    ...(layers > 1 ? [filled("mix", 1, layers)] : []),
    ...denseWeights("input", width, units, random),
    ...biLstmWeights("encoder", units, units, random),
    ...biLstmWeights("integrator", 3 * both, units, random),
    drawn("pooling", both, 1, random),
    ...MAXOUT_LAYERS.flatMap((name, at) =>
      denseWeights(name, at === 0 ? 2 * POOLINGS * both : units, MAXOUT_PIECES * units, random),
    ),
    drawn("scorer", units, 1, random),
  ];
}

/** [words, units] */
function readWords(pass: Pass, { words, wordCount }: Batch): Matrix {
  const { tensorFlow, weights } = pass;
  const { tf } = tensorFlow;
  const layers = weights.mix?.size ?? 1;
  const byLayer = tf.tensor2d(words, [layers, words.length / layers]);
  const mixed = weights.mix ? timesInput(tensorFlow, tf.softmax(weights.mix), byLayer) : byLayer;
  const input = drop(pass, mixed.reshape<Matrix>([wordCount, -1]));
  return relu(tensorFlow, dense(pass, "input", input, !weights.mix));
}

/**
 * For each word of each side of each pair, the other side's words averaged by attention. A side
 * lists, for each pair, its rows of `states`. The result has the first side's words first.
 */
function attend({ tensorFlow }: Pass, states: Matrix, sides: readonly number[][][]): Matrix {
  const { tf } = tensorFlow;
  const [pairs, width] = [sides[0]!.length, states.shape[1]];
  const [zero, candidate] = sides.map((texts) => {
    const longest = texts.reduce((most, { length }) => Math.max(most, length), 0);
    const slots = texts.flatMap((rows) => range(0, longest).map((at) => rows[at] ?? -1));
    const rows = Int32Array.from(slots.map((row) => Math.max(0, row)));
    return {
      words: gatherRows(tensorFlow, states, rows).reshape<Tensor3D>([pairs, longest, width]),
      mask: tf.tensor3d(
        slots.map((row) => (row < 0 ? MASKED : 0)),
        [pairs, 1, longest],
      ),
      real: Int32Array.from(range(0, slots.length).filter((slot) => slots[slot]! >= 0)),
    };
  });
  const affinity = tf.matMul(zero!.words, candidate!.words, false, true);
  const ways = [
    [zero!, candidate!, affinity],
    [candidate!, zero!, affinity.transpose([0, 2, 1])],
  ] as const;
  const contexts = ways.map(([own, other, logits]) => {
    const context = tf.matMul(tf.softmax(logits.add(other.mask)), other.words);
    return gatherRows(tensorFlow, context.reshape([-1, width]), own.real);
  });
  return tf.concat(contexts, 0);
}

export function scores(pass: Pass, batch: Batch): Matrix {
  const { tensorFlow, weights } = pass;
  const { tf } = tensorFlow;
  const gather = (matrix: Matrix, rows: readonly (readonly number[])[]): Matrix =>
    gatherRows(tensorFlow, matrix, Int32Array.from(rows.flat()));
  const recur = (name: string, lengths: number[], project: (layer: string) => Matrix): Matrix =>
    biLstm(pass, name, lengths, project, weights.scorer!.size < WIDE_UNITS ? undefined : wideLstm);

  // Up to attention a text is the same in every pair, so each is encoded once.
  const lengths = batch.texts.map(({ length }) => length);
  const words = gather(readWords(pass, batch), batch.texts);
  const encoded = recur("encoder", lengths, (layer) => dense(pass, layer, words));
  const rowsOf = startsOf(lengths).map((start, text) => range(start, start + lengths[text]!));
  const sides = [0, 1].map((side) => batch.pairs.map((pair) => rowsOf[pair[side]!]!));
  const sequences = sides.flat();

  // [X; X - C; X * C] W is X (W1 + W2) + [C; X * C] [-W2; W3], whose first term all pairs share.
  const context = attend(pass, encoded, sides);
  const paired = tf.concat([context, gather(encoded, sequences).mul<Matrix>(context)], 1);
  const pairLengths = sequences.map(({ length }) => length);
  const integrated = recur("integrator", pairLengths, (layer) => {
    const [plain, difference, product] = tf.split<Matrix>(weights[`${layer}.weight`]!, 3, 0);
    const shared = matMul(tensorFlow, encoded, plain!.add(difference!));
    const own = matMul(tensorFlow, paired, tf.concat([difference!.neg<Matrix>(), product!], 0));
    return own.add(gather(shared.add(weights[`${layer}.bias`]!), sequences));
  });

  const logits = matMul(tensorFlow, integrated, weights.pooling!);
  const pooled = poolSequences(tensorFlow, integrated, logits, pairLengths);
  const hidden = MAXOUT_LAYERS.reduce(
    (input, name) =>
      tf
        .split<Matrix>(dense(pass, name, drop(pass, input)), MAXOUT_PIECES, 1)
        .reduce((a, b) => tf.maximum(a, b)),
    tf.concat(tf.split<Matrix>(pooled, 2, 0), 1),
  );
  return matMul(tensorFlow, hidden, weights.scorer!);
}

const NAME = "bert-features";

const schema = rankerOptionsSchema.extend({
  /** Of each LSTM direction and each dense layer. The published network has 300. */
  units: z.int().positive().max(1024),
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
