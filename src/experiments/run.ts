/** One system, trained on a corpus's training split and scored on its dev and test splits. */
import { existsSync } from "node:fs";
import type { Corpus } from "../corpora/corpus.js";
import type { Document } from "../document/model.js";
import { runId } from "../records/provenance.js";
import type { RunRecord } from "../records/record.js";
import { readRun, recordPath, type Run, USER_RUNS_FOLDER, writeRun } from "../records/store.js";
import type { Example, Model, Resolver } from "../resolvers/resolver.js";
import { messageOf } from "../support/errors.js";
import { warn } from "../support/progress.js";
import { examplesOf } from "./examples.js";
import { documentsToResolve, type Plan, planRun, type SystemOptions } from "./plan.js";
import { predict } from "./predict.js";
import { scoreSplits, timed } from "./scoring.js";

export interface RunOptions extends SystemOptions {
  /** The folder of runs. `runs` by default, which git ignores. */
  readonly out?: string;
  /** Run again even if the folder already holds this very run. */
  readonly force?: boolean;
}

/** The documents that a run reads, by split. `all` stands in where there is no dev or test. */
export function splitsOf(
  corpus: Corpus,
  { learns }: Pick<Resolver, "learns">,
): Map<string, readonly Document[]> {
  const needed = learns ? ["train", "dev"] : [];
  const present = (["dev", "test"] as const).filter((split) => corpus.splits[split]?.length);
  const names = [...new Set([...needed, ...present])];
  if (names.length === 0) return new Map([["all", documentsToResolve(corpus)]]);
  return new Map(names.map((split) => [split, documentsToResolve(corpus, split)]));
}

/** Trains the plan's system. The test split never reaches it. */
export function fitModel(
  { resolver, context }: Plan,
  splits?: ReadonlyMap<string, readonly Document[]>,
): Promise<Model> {
  const [documents = [], dev = []] = resolver.learns
    ? [splits?.get("train"), splits?.get("dev")]
    : [];
  const examples = (own: readonly Document[]): Example[] => examplesOf(own, resolver.setting);
  return resolver.train(
    { train: examples(documents), dev: examples(dev), documents, devDocuments: dev },
    context,
  );
}

/** Scores a trained model on every split but `train`, as the run that the plan names. */
export function scoreModel(
  { resolver, context, identity }: Plan,
  model: Model,
  splits: ReadonlyMap<string, readonly Document[]>,
  timings: RunRecord["timings"] = {},
): Promise<Run> {
  const system = { resolver, model };
  return scoreSplits(
    { ...system, identity, predict: (own, split) => predict(system, own, split, context) },
    splits,
    timings,
  );
}

/** Carries out a plan. `keep` gets the model before it is disposed of. */
export async function execute(
  corpus: Corpus,
  plan: Plan,
  keep?: (model: Model, run: Run) => Promise<void>,
): Promise<Run> {
  const { resolver, context } = plan;
  const splits = splitsOf(corpus, resolver);
  const [, prepare] = await timed(async () =>
    resolver.prepare?.([...splits.values()].flat(), context),
  );
  const [model, train] = await timed(() => fitModel(plan, splits));
  try {
    const run = await scoreModel(plan, model, splits, { prepare, train });
    await keep?.(model, run);
    return run;
  } finally {
    model.dispose?.();
  }
}

/** The run that `out` already holds for this plan, unless the options ask for a new one. */
export async function finishedRun(plan: Plan, options: RunOptions): Promise<Run | undefined> {
  const { out = USER_RUNS_FOLDER, force, system } = options;
  const path = recordPath(out, plan.identity.corpus.name, runId(plan.identity));
  // A user's own resolver can change through a variable that its version does not cover.
  if (force || typeof system !== "string" || !existsSync(path)) return undefined;
  return readRun(path).catch((error: unknown) => {
    warn(options, `running again, because ${messageOf(error)}`);
    return undefined;
  });
}

/** Trains and scores a system and records the run, or returns the record that is already there. */
export async function runExperiment(corpus: Corpus, options: RunOptions): Promise<Run> {
  const plan = await planRun(corpus, options);
  const finished = await finishedRun(plan, options);
  if (finished) return finished;
  const run = await execute(corpus, plan);
  await writeRun(options.out ?? USER_RUNS_FOLDER, run);
  return run;
}
