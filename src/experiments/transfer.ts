/** Scores a model on other corpora while it is in memory, with one record for each. */
import type { Corpus } from "../corpora/corpus.js";
import type { Document } from "../document/model.js";
import { type Run, USER_RUNS_FOLDER, writeRun } from "../records/store.js";
import { transferIdentity } from "../records/transfer.js";
import { warn, type WorkOptions } from "../support/progress.js";
import { countSeen, fingerprint } from "./fingerprint.js";
import type { Plan } from "./plan.js";
import { execute, finishedRun, type RunOptions, scoreModel, splitsOf } from "./run.js";

/** What a model from elsewhere is scored on: dev and test, or all where there is neither. */
export function heldOutSplits(corpus: Corpus): Map<string, readonly Document[]> {
  return splitsOf(corpus, { learns: false });
}

export function warnOfOverlap(source: Corpus, targets: readonly Corpus[], work: WorkOptions): void {
  if (targets.length === 0) return;
  const trainedOn = new Set(source.splits.train?.map(fingerprint));
  for (const target of targets) {
    const documents = [...heldOutSplits(target).values()].flat();
    const seen = countSeen(trainedOn, documents);
    if (seen === 0) continue;
    const share = `${seen} of the ${documents.length} documents scored in ${target.name}`;
    warn(work, `${source.name} trains on ${share}, so those scores are too high`);
  }
}

function planOn(target: Corpus, plan: Plan): Plan {
  return { ...plan, identity: transferIdentity(plan.identity, target) };
}

/** A plan's own run and then its run on each target. Undefined stands for one not yet done. */
export function finishedRuns(
  plan: Plan,
  targets: readonly Corpus[],
  options: RunOptions,
): Promise<(Run | undefined)[]> {
  const plans = [plan, ...targets.map((target) => planOn(target, plan))];
  return Promise.all(plans.map((each) => finishedRun(each, options)));
}

/** Trains once and records the runs that the folder lacks. It never replaces a finished one. */
export async function completeRuns(
  [source, ...targets]: readonly [Corpus, ...Corpus[]],
  plan: Plan,
  options: RunOptions,
): Promise<Run[]> {
  const finished = await finishedRuns(plan, targets, options);
  // Another process that shares the folder may have got here first.
  if (finished.every((run) => run !== undefined)) return finished;
  const runs: Run[] = [];
  const recorded = async (run: Run): Promise<Run> => {
    await writeRun(options.out ?? USER_RUNS_FOLDER, run);
    return run;
  };
  await execute(source, plan, async (model, own) => {
    runs.push(finished[0] ?? (await recorded(own)));
    for (const [index, target] of targets.entries()) {
      const score = (): Promise<Run> =>
        scoreModel(planOn(target, plan), model, heldOutSplits(target));
      runs.push(finished[index + 1] ?? (await recorded(await score())));
    }
  });
  return runs;
}
