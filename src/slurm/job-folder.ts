/**
 * What a submission leaves for its jobs, and what they leave in turn:
 *
 *     plan.json                        the work, and the shards that were submitted
 *     encode.sh, shard.sh, gather.sh   the batch scripts
 *     logs/STEP-N.log                  every attempt's output
 *     done/STEP-N.json                 written last by each task that ends well
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { errorAt } from "../support/errors.js";
import { readJson, writeJson } from "../support/files.js";
import type { WorkOptions } from "../support/progress.js";

/** In their order. Each but the last is an array, and only a sweep has the first. */
export const STEPS = ["encode", "shard", "gather"] as const;
export type Step = (typeof STEPS)[number];

const planSchema = z.object({
  format: z.literal("prodrop-slurm", "not a plan of prodrop's"),
  version: z.literal(1, "written by a newer prodrop; upgrade to read it"),
  /** The shell line that submitted it. */
  command: z.string(),
  /** The user's options for sbatch. */
  sbatch: z.array(z.string()),
  kind: z.enum(["sweep", "resolve"]),
  shards: z.int().positive(),
  /** The shards, from 1, that were not done when it was submitted. */
  pending: z.array(z.int().positive()),
  /** Only the module of its kind reads this. */
  work: z.unknown(),
});

export type Plan<Work = unknown> = Omit<z.infer<typeof planSchema>, "format" | "version"> & {
  readonly work: Work;
};

const planPath = (folder: string): string => join(folder, "plan.json");

export function hasPlan(folder: string): boolean {
  return existsSync(planPath(folder));
}

export async function readPlan(folder: string): Promise<Plan> {
  if (hasPlan(folder)) return readJson(planPath(folder), planSchema);
  throw errorAt(
    folder,
    undefined,
    "no plan.json here. Name the folder that the submission printed.",
  );
}

export function writePlan(folder: string, plan: Plan): Promise<void> {
  return writeJson(planPath(folder), { format: "prodrop-slurm", version: 1, ...plan });
}

const taskName = (step: Step, shard?: number | string): string =>
  shard === undefined ? step : `${step}-${shard}`;

export function scriptPath(folder: string, step: Step): string {
  return join(folder, `${step}.sh`);
}

export function logPath(folder: string, step: Step, shard?: number | string): string {
  return join(folder, "logs", `${taskName(step, shard)}.log`);
}

export function donePath(folder: string, step: Step, shard?: number): string {
  return join(folder, "done", `${taskName(step, shard)}.json`);
}

export function missingShards(folder: string, { pending }: Plan): number[] {
  return pending.filter((shard) => !existsSync(donePath(folder, "shard", shard)));
}

export const outcomeSchema = z.object({
  summary: z.string(),
  /** False where some of the input was bad. */
  ok: z.boolean(),
});

/** What the last job found. */
export type Outcome = z.infer<typeof outcomeSchema>;

/** What a kind of work does in a job's folder. A task's result is kept as its file in `done`. */
export interface Tasks<Work> {
  encode?(folder: string, plan: Plan<Work>, shard: number, work: WorkOptions): Promise<void>;
  shard(folder: string, plan: Plan<Work>, shard: number, work: WorkOptions): Promise<unknown>;
  gather(folder: string, plan: Plan<Work>, work: WorkOptions): Promise<Outcome>;
}

/** Where shards keep output that is yet to be gathered. */
export function partsFolder(folder: string): string {
  return join(folder, "parts");
}

/** Numbers as Slurm writes them: `1-3,7`. */
export function rangesOf(numbers: readonly number[]): string {
  return numbers
    .map((number, at) => {
      if (numbers[at - 1] !== number - 1) return `,${number}`;
      return numbers[at + 1] === number + 1 ? "" : `-${number}`;
    })
    .join("")
    .slice(1);
}
