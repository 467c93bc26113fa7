/** What runs on a node, and what a job's folder and the queue say of it. */
import { existsSync } from "node:fs";
import { readFile, realpath, rm } from "node:fs/promises";
import { groupBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { readJson, writeJson } from "../support/files.js";
import type { WorkOptions } from "../support/progress.js";
import { queuedTasks } from "./client.js";
import {
  donePath,
  logPath,
  missingShards,
  type Outcome,
  outcomeSchema,
  partsFolder,
  type Plan,
  rangesOf,
  readPlan,
  type Step,
  STEPS,
  type Tasks,
} from "./job-folder.js";

async function tasksOf({ kind }: Plan): Promise<Tasks<unknown>> {
  return kind === "sweep"
    ? (await import("./sweep.js")).SWEEP_TASKS
    : (await import("./resolve.js")).RESOLVE_TASKS;
}

/** A log's last line is the task's own error, or Slurm's word on a limit of time or memory. */
async function endOfLog(folder: string, step: Step, shard?: number): Promise<string> {
  const path = logPath(folder, step, shard);
  if (!existsSync(path)) return `there is no ${path}, so it may never have started`;
  return `${path} ends: ${(await readFile(path, "utf8")).trimEnd().split("\n").at(-1)}`;
}

/** Where a whole array fails, it is for one cause. */
const LOGS_SHOWN = 5;

async function describeMissing(folder: string, plan: Plan, missing: number[]): Promise<string> {
  const lines = [`Missing shards: ${rangesOf(missing)} of ${plan.shards}.`];
  for (const shard of missing.slice(0, LOGS_SHOWN)) {
    lines.push(`  ${shard}: ${await endOfLog(folder, "shard", shard)}`);
  }
  return lines.join("\n");
}

const goingOn = ({ command }: Plan): string =>
  `The same command submits only what is left, and its sbatch options may change:\n  ${command}`;

/** Does one task of an array. Run again, as after a requeue, it goes on where it stopped. */
export async function runShard(
  folder: string,
  step: Exclude<Step, "gather">,
  shard: number | undefined,
  work: WorkOptions,
): Promise<void> {
  const plan = await readPlan(folder);
  const tasks = await tasksOf(plan);
  if (!tasks[step]) throw new InputError(`${plan.kind} has no step ${step}`);
  if (!shard || shard > plan.shards) {
    throw new InputError(`${step} needs a shard's number, from 1 to ${plan.shards}`);
  }
  const done = donePath(folder, step, shard);
  if (!existsSync(done))
    await writeJson(done, (await tasks[step](folder, plan, shard, work)) ?? {});
}

/** The last job. It writes nothing unless every shard is done. */
export async function gather(folder: string, work: WorkOptions): Promise<Outcome> {
  const plan = await readPlan(folder);
  const done = donePath(folder, "gather");
  if (!existsSync(done)) {
    const missing = missingShards(folder, plan);
    if (missing.length > 0) {
      const described = await describeMissing(folder, plan, missing);
      throw new InputError(`nothing was gathered. ${described}\n${goingOn(plan)}`);
    }
    await writeJson(done, await (await tasksOf(plan)).gather(folder, plan, work));
  }
  await rm(partsFolder(folder), { recursive: true, force: true });
  return readJson(done, outcomeSchema);
}

export interface Status extends Outcome {
  readonly state: "queued" | "stopped" | "gathered";
  readonly shards: number;
  /** The shards that are neither done nor in the queue. */
  readonly missing: readonly number[];
}

export async function statusOf(place: string): Promise<Status> {
  const plan = await readPlan(place);
  const { shards } = plan;
  const folder = await realpath(place);
  // The queue comes first, so that a task which ends meanwhile does not seem to be missing.
  const queued = await queuedTasks(folder, plan.sbatch);
  const done = donePath(folder, "gather");
  if (existsSync(done)) {
    return { state: "gathered", shards, missing: [], ...(await readJson(done, outcomeSchema)) };
  }
  const undone = missingShards(folder, plan);
  const coming = new Set(queued.filter(({ step }) => step === "shard").map(({ shard }) => shard));
  const missing = undone.filter((shard) => !coming.has(shard));
  const inOrder = queued.toSorted((a, b) => STEPS.indexOf(a.step) - STEPS.indexOf(b.step));
  const lines = [`${shards - undone.length} of ${shards} shards are done.`];
  for (const [state, tasks] of groupBy(inOrder, (it) => `Job ${it.job}, ${it.step}: ${it.state}`)) {
    const own = tasks.flatMap(({ shard }) => shard || []).sort((a, b) => a - b);
    lines.push(`${state} ${rangesOf(own)}`.trimEnd());
  }
  if (missing.length > 0) lines.push(await describeMissing(folder, plan, missing));
  const isStopped = queued.length === 0;
  if (isStopped && undone.length === 0) {
    lines.push(`They were not gathered: ${await endOfLog(folder, "gather")}`);
  }
  if (isStopped) lines.push(goingOn(plan));
  const [summary, ok] = [lines.join("\n"), !isStopped && missing.length === 0];
  return { state: isStopped ? "stopped" : "queued", shards, missing, summary, ok };
}
