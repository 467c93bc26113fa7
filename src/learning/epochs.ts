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

/** How far training has come. */
export interface Position<Snapshot> {
  steps: number;
  /** Of the epoch under way, so far. */
  loss: number;
  readonly epochs: EpochResult[];
  kept?: { best: Snapshot; bestEpoch: number };
}

/** Keeps a learner's state with its position, so that a later call can go on from there. */
export interface Checkpoints<Snapshot> {
  /** Puts the learner back as it was last saved, if it ever was. */
  restore(): Promise<Position<Snapshot> | undefined>;
  isDue(): boolean;
  save(position: Position<Snapshot>): Promise<void>;
}

export interface EpochOptions extends WorkOptions {
  readonly task: string;
  readonly epochs: number;
  readonly batchSize: number;
  readonly random: Random;
}

/**
 * Trains on shuffled batches and keeps the epoch that is best on dev; of equals, the first.
 * Resuming replays the shuffles, so with `checkpoints` nothing else may draw from `random`.
 */
export async function trainEpochs<Example, Snapshot>(
  learner: Learner<Example, Snapshot>,
  examples: readonly Example[],
  options: EpochOptions,
  checkpoints?: Checkpoints<Snapshot>,
): Promise<{ best: Snapshot; bestEpoch: number; epochs: EpochResult[] }> {
  const { task, batchSize, random } = options;
  const steps = options.epochs * Math.ceil(examples.length / batchSize);
  const position = (await checkpoints?.restore()) ?? { steps: 0, loss: 0, epochs: [] };
  const { epochs } = position;
  // The latest dev score is shown, so that a run that learns nothing can be stopped early.
  const onProgress = (progress: Progress): void => {
    const latest = epochs.at(-1);
    const score = latest ? `, dev F ${latest.devF1.toFixed(3)} at epoch ${latest.epoch}` : "";
    options.onProgress?.({ ...progress, task: task + score });
  };
  const advance = startTask(task, steps - position.steps, "steps", { ...options, onProgress });
  let reached = 0;
  try {
    for (const epoch of range(1, options.epochs + 1)) {
      for (const batch of chunks(random.shuffled(examples), batchSize)) {
        if (++reached <= position.steps) continue;
        position.loss += learner.step(batch) / examples.length;
        position.steps++;
        if (!Number.isFinite(position.loss)) {
          throw new InputError(`training diverged in epoch ${epoch}. Try a lower learningRate.`);
        }
        if (checkpoints?.isDue()) await checkpoints.save(position);
        await advance();
      }
      if (epoch <= epochs.length) continue;
      const devF1 = await learner.devF1();
      if (epochs.every((earlier) => devF1 > earlier.devF1)) {
        position.kept = { best: learner.snapshot(), bestEpoch: epoch };
      }
      epochs.push({ epoch, loss: position.loss, devF1 });
      position.loss = 0;
    }
  } catch (error) {
    if (options.signal?.aborted) await checkpoints?.save(position);
    throw error;
  }
  return { ...position.kept!, epochs };
}
