/** For networks that give each candidate of a batch of problems one score. */
import type { Matrix } from "../learning/kernels.js";
import type { Pass } from "../learning/network-parts.js";
import { startTask, type WorkOptions } from "../support/progress.js";
import type { Answer, Problem } from "./resolver.js";

/** [pairs, 1] as one list for each zero, given how many candidates each has. */
export function scoresByZero(scores: Matrix, sizes: readonly number[]): number[][] {
  const flat = Array.from(scores.dataSync());
  return sizes.map((size) => flat.splice(0, size));
}

export interface Batching {
  /** Of the problems that have candidates. */
  batchesOf(problems: readonly Problem[]): Problem[][];
  /** [pairs, 1]: the batch's candidates, in order. */
  scores(batch: readonly Problem[]): Matrix;
}

/** Scores problems with the pass's weights, and then disposes of the weights. */
export async function answerInBatches(
  { tensorFlow: { tf }, weights }: Pass,
  problems: readonly Problem[],
  { batchesOf, scores }: Batching,
  work: WorkOptions,
): Promise<Answer[]> {
  const answerable = problems.filter((problem) => problem.candidates.length > 0);
  const found = new Map<Problem, number[]>();
  try {
    const advance = startTask("scoring", answerable.length, "zeros", work);
    for (const batch of batchesOf(answerable)) {
      const sizes = batch.map(({ candidates }) => candidates.length);
      tf.tidy(() => scoresByZero(scores(batch), sizes)).forEach((own, index) =>
        found.set(batch[index]!, own),
      );
      await advance(batch.length);
    }
  } finally {
    tf.dispose(weights);
  }
  return problems.map((problem) => ({ scores: found.get(problem) ?? [] }));
}
