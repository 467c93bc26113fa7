/** The bi-attentive network (McCann et al. 2017), which Peters et al. (2019) put on frozen BERT. */
import type { Tensor3D } from "@tensorflow/tfjs";
import { gatherRows, matMul, relu, timesInput } from "../../learning/differentiable.js";
import { drawn, filled, type NamedEntry } from "../../learning/initialisers.js";
import type { Matrix } from "../../learning/kernels.js";
import { biLstm, biLstmWeights } from "../../learning/lstm.js";
import { dense, denseWeights, drop, type Pass } from "../../learning/network-parts.js";
import { POOLINGS, poolSequences, startsOf } from "../../learning/sequences.js";
import { range } from "../../support/collections.js";
import type { Random } from "../../support/random.js";
import type { Batch } from "./inputs.js";

const MAXOUT_LAYERS = ["maxout1", "maxout2"];
const MAXOUT_PIECES = 2;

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

  // Up to attention a text is the same in every pair, so each is encoded once.
  const lengths = batch.texts.map(({ length }) => length);
  const words = gather(readWords(pass, batch), batch.texts);
  const encoded = biLstm(pass, "encoder", lengths, (layer) => dense(pass, layer, words));
  const rowsOf = startsOf(lengths).map((start, text) => range(start, start + lengths[text]!));
  const sides = [0, 1].map((side) => batch.pairs.map((pair) => rowsOf[pair[side]!]!));
  const sequences = sides.flat();

  // [X; X - C; X * C] W is X (W1 + W2) + [C; X * C] [-W2; W3], whose first term all pairs share.
  const context = attend(pass, encoded, sides);
  const paired = tf.concat([context, gather(encoded, sequences).mul<Matrix>(context)], 1);
  const pairLengths = sequences.map(({ length }) => length);
  const integrated = biLstm(pass, "integrator", pairLengths, (layer) => {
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
