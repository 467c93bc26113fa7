import type { Matrix } from "../../learning/kernels.js";
import { sum } from "../../support/collections.js";
import { logSoftmax, softmax } from "../../support/softmax.js";
import { scoresByZero } from "../batches.js";
import type { PaperOptions } from "./options.js";

/** One zero's cross-entropy (section 3.5), and its derivative by each candidate's score. */
export function zeroLoss(
  scores: readonly number[],
  gold: readonly boolean[],
  kind: PaperOptions["loss"],
): { loss: number; gradient: number[] } {
  if (kind === "pair") {
    // A softmax over two classes depends only on their difference, which the one score stands for.
    const classes = scores.map((score) => logSoftmax([0, score]));
    return {
      loss: -sum(classes.map((logs, index) => logs[Number(gold[index])]!)),
      gradient: classes.map((logs, index) => Math.exp(logs[1]!) - Number(gold[index])),
    };
  }
  const logs = logSoftmax(scores);
  if (kind === "each") {
    const right = logs.filter((_, index) => gold[index]);
    const gradient = logs.map((log, index) => right.length * Math.exp(log) - Number(gold[index]));
    return { loss: -sum(right), gradient };
  }
  const amongRight = softmax(scores.map((score, index) => (gold[index] ? score : -Infinity)));
  // Any right candidate's P, over its share among the right ones, is their sum; the best is safest.
  const best = amongRight.indexOf(Math.max(...amongRight));
  return {
    loss: Math.log(amongRight[best]!) - logs[best]!,
    gradient: logs.map((log, index) => Math.exp(log) - amongRight[index]!),
  };
}

/** A batch's summed loss, and the gradient of its mean by `scores`, which are [pairs, 1]. */
export function batchLoss(
  scores: Matrix,
  gold: readonly (readonly boolean[])[],
  kind: PaperOptions["loss"],
): { loss: number; gradient: Float32Array } {
  const sizes = gold.map(({ length }) => length);
  const losses = scoresByZero(scores, sizes).map((own, zero) => zeroLoss(own, gold[zero]!, kind));
  const gradient = losses.flatMap((each) => each.gradient.map((value) => value / gold.length));
  return { loss: sum(losses.map((each) => each.loss)), gradient: Float32Array.from(gradient) };
}
