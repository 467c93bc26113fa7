import type { EpochResult } from "../records/record.js";
import { chunks, range } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { type Progress, startTask, type WorkOptions } from "../support/progress.js";
import type { Random } from "../support/random.js";

export interface Learner<Example, Snapshot> {
  /** Learns from one batch and returns its summed loss. */
  step(batch: readonly Example[]): number;
  devF1(): Promise<number>;
  snapshot(): Snapshot;
}

export interface EpochOptions extends WorkOptions {
  readonly task: string;
  readonly epochs: number;
  readonly batchSize: number;
  readonly random: Random;
}

/** Trains on shuffled batches and keeps the epoch that is best on dev; of equals, the first. */
export async function trainEpochs<Example, Snapshot>(
  learner: Learner<Example, Snapshot>,
  examples: readonly Example[],
  options: EpochOptions,
): Promise<{ best: Snapshot; bestEpoch: number; epochs: EpochResult[] }> {
  const { task, batchSize, random } = options;
  const steps = options.epochs * Math.ceil(examples.length / batchSize);
  const epochs: EpochResult[] = [];
  // The latest dev score is shown, so that a run that learns nothing can be stopped early.
  const onProgress = (progress: Progress): void => {
    const latest = epochs.at(-1);
    const score = latest ? `, dev F ${latest.devF1.toFixed(3)} at epoch ${latest.epoch}` : "";
    options.onProgress?.({ ...progress, task: task + score });
  };
  const advance = startTask(task, steps, "steps", { ...options, onProgress });
  let kept: { best: Snapshot; bestEpoch: number } | undefined;
  for (const epoch of range(1, options.epochs + 1)) {
    let loss = 0;
    for (const batch of chunks(random.shuffled(examples), batchSize)) {
      loss += learner.step(batch) / examples.length;
      if (!Number.isFinite(loss)) {
        throw new InputError(`training diverged in epoch ${epoch}. Try a lower learningRate.`);
      }
      await advance();
    }
    const devF1 = await learner.devF1();
    if (epochs.every((earlier) => devF1 > earlier.devF1)) {
      kept = { best: learner.snapshot(), bestEpoch: epoch };
    }
    epochs.push({ epoch, loss, devF1 });
  }
  return { ...kept!, epochs };
}
