import { mkdir } from "node:fs/promises";
import type { Corpus } from "../corpora/corpus.js";
import { type Run, writeRun } from "../records/store.js";
import { planRun, type SystemOptions } from "./plan.js";
import { execute, splitsOf } from "./run.js";
import { saveModel } from "./saved-model.js";

export interface TrainOptions extends SystemOptions {
  /** A built-in system. A resolver defined in a cell cannot be saved; use `runExperiment`. */
  readonly system: string;
  /** The folder for the model and its run record. A model already there is replaced. */
  readonly out: string;
}

/** Trains on the training split, chooses on dev, scores dev and test, and saves the model. */
export async function train(corpus: Corpus, options: TrainOptions): Promise<Run> {
  const plan = await planRun(corpus, options);
  const documents = splitsOf(corpus, plan.resolver).get("train") ?? [];
  // A folder that cannot be made should fail now, not after the training.
  await mkdir(options.out, { recursive: true });
  return execute(corpus, plan, async (model, run) => {
    await writeRun(options.out, run);
    await saveModel(options.out, { model, run: run.record, documents });
  });
}
