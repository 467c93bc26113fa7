/** Writes a plan's batch scripts, and hands them to Slurm as a chain of arrays with one last job. */
import { existsSync } from "node:fs";
import { mkdir, realpath, rm } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { range, uniq } from "es-toolkit";
import { lineOf, quoted } from "../evaluation/command.js";
import { errorAt, InputError } from "../support/errors.js";
import { checkOutputFolder, withLock, writeAtomically } from "../support/files.js";
import { cacheFolder, isWritable } from "../support/paths.js";
import { warn, type WorkOptions } from "../support/progress.js";
import { checkSbatchOptions, furtherDependency, queuedTasks, sbatch, scancel } from "./client.js";
import {
  donePath,
  hasPlan,
  logPath,
  type Plan,
  rangesOf,
  readPlan,
  scriptPath,
  type Step,
  writePlan,
} from "./job-folder.js";

export interface SubmitOptions extends WorkOptions {
  /** The most shards to make. */
  readonly shards: number;
  /** The most tasks of an array that may run at one time. */
  readonly atOnce?: number;
  /** Does everything but submit. */
  readonly dryRun?: boolean;
  /** The user's options for sbatch, which every job gets. */
  readonly sbatch: readonly string[];
  /** The words that start prodrop on a node, and the arguments that it was given here. */
  readonly launcher: readonly string[];
  readonly typed: readonly string[];
}

/** A plan's own part. `encodes` puts an array before the shards that fills the vector cache. */
export type Planned<Work> = Omit<Plan<Work>, "command" | "sbatch"> & { readonly encodes?: boolean };

export interface Submission {
  readonly folder: string;
  readonly shards: number;
  /** The shell line that shows how it is going. */
  readonly status: string;
  readonly jobs: readonly {
    readonly step: Step;
    /** The array's tasks, as sbatch takes them. */
    readonly array?: string;
    /** Slurm's number for it; none in a dry run. */
    readonly job?: string;
    readonly script: string;
    /** The shell line that submits it. */
    readonly line: string;
  }[];
}

/** Where models and corpora lie. Some sites give a job none of the user's variables. No token. */
const CARRIED = [
  ...["PRODROP_ENCODER", "PRODROP_MIRROR", "PRODROP_BACKEND"],
  ...["HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME"],
];

/** No `#SBATCH` line holds the user's text, since sbatch does not read quotes as a shell does. */
function scriptOf(folder: string, { kind }: Plan, step: Step, { launcher }: SubmitOptions): string {
  const variables = [
    ["PRODROP_CACHE", cacheFolder()],
    ...CARRIED.map((name) => [name, process.env[name]]),
  ];
  const task = [...launcher, "slurm", "task", folder, step].map(quoted).join(" ");
  return [
    "#!/bin/sh",
    `#SBATCH --job-name=prodrop-${step === "shard" ? kind : step}`,
    "#SBATCH --nodes=1 --ntasks=1",
    "#SBATCH --requeue --open-mode=append",
    "set -e",
    `cd ${quoted(process.cwd())}`,
    ...variables.flatMap(([name, value]) => (value ? `export ${name}=${quoted(value)}` : [])),
    "# Everything was downloaded before, and the threads are the allocation's.",
    "export HF_HUB_OFFLINE=1",
    "unset PRODROP_THREADS",
    `exec ${task}${step === "gather" ? "" : ' "$SLURM_ARRAY_TASK_ID"'}`,
    "",
  ].join("\n");
}

function statusLine(folder: string): string {
  const isNear = folder.startsWith(process.cwd() + sep);
  return lineOf("slurm", "status", isNear ? relative(".", folder) : folder);
}

async function submitChain(
  folder: string,
  plan: Plan,
  encodes: boolean,
  options: SubmitOptions,
): Promise<Submission> {
  const limit = options.atOnce ? `%${options.atOnce}` : "";
  const steps: { step: Step; array?: string }[] = [{ step: "gather" }];
  if (plan.pending.length > 0) {
    steps.unshift({ step: "shard", array: rangesOf(plan.pending) + limit });
    if (encodes)
      steps.unshift({ step: "encode", array: rangesOf(range(1, plan.shards + 1)) + limit });
  }
  const jobs: Submission["jobs"][number][] = [];
  const further = furtherDependency(plan.sbatch);
  try {
    for (const { step, array } of steps) {
      const [path, script] = [scriptPath(folder, step), scriptOf(folder, plan, step, options)];
      await writeAtomically(path, script);
      const log = logPath(folder.replaceAll("%", "%%"), step, array && "%a");
      const words = ["--parsable", `--output=${log}`, ...plan.sbatch];
      if (array) words.push(`--array=${array}`);
      // Not `afterok`: the last job must also run after a failure, to say what is missing.
      const before = jobs.at(-1);
      const after = before ? [`--dependency=afterany:${before.job}${further}`] : [];
      const shown = before
        ? [`--dependency=afterany:"\${${before.step}%;*}"${further && quoted(further)}`]
        : [];
      const line = `${step}=$(sbatch ${[...words.map(quoted), ...shown, quoted(path)].join(" ")})`;
      const job = options.dryRun ? undefined : await sbatch([...words, ...after, path]);
      jobs.push({ step, array, job, script, line });
    }
  } catch (error) {
    // Half a chain would use the allocation and gather nothing.
    await scancel(jobs.flatMap(({ job }) => job ?? []).toReversed(), plan.sbatch);
    throw error;
  }
  return { folder, shards: plan.shards, status: statusLine(folder), jobs };
}

/**
 * `prepare` downloads, checks and divides the work. It is given the plan of an earlier submission
 * that was never gathered, so that the same command goes on where that one stopped.
 */
export async function submit<Work>(
  place: string,
  prepare: (folder: string, unfinished?: Plan<Work>) => Promise<Planned<Work>>,
  options: SubmitOptions,
): Promise<Submission> {
  checkSbatchOptions(options.sbatch);
  await checkOutputFolder(place);
  const folder = await realpath(place);
  if (folder.includes("\\")) {
    throw errorAt(
      folder,
      undefined,
      "Slurm drops the backslash from a log's path. Give another --out.",
    );
  }
  if (!isWritable(cacheFolder())) {
    const cause =
      "so what it lacks cannot reach the nodes. Set PRODROP_CACHE to a disk that they share";
    warn(options, `${cacheFolder()} is read-only, ${cause}`);
  }
  return withLock(join(folder, "submission"), options, async () => {
    const earlier = hasPlan(folder) ? ((await readPlan(folder)) as Plan<Work>) : undefined;
    const queued = earlier ? await queuedTasks(folder, earlier.sbatch) : [];
    if (queued.length > 0) {
      throw new InputError(
        `this work is in the queue already. See \`${statusLine(folder)}\`, ` +
          `or stop it with \`scancel ${uniq(queued.map(({ job }) => job))
            .sort()
            .join(" ")}\`.`,
      );
    }
    const gathered = donePath(folder, "gather");
    const { encodes = false, ...planned } = await prepare(
      folder,
      existsSync(gathered) ? undefined : earlier,
    );
    const command = `cd ${quoted(process.cwd())} && ${lineOf(options.typed)}`;
    const plan = { command, sbatch: [...options.sbatch], ...planned };
    const outdated = [
      ...range(1, plan.shards + 1).map((shard) => donePath(folder, "encode", shard)),
      ...plan.pending.map((shard) => donePath(folder, "shard", shard)),
    ];
    for (const path of [...outdated, gathered]) await rm(path, { force: true });
    await mkdir(join(folder, "logs"), { recursive: true });
    await writePlan(folder, plan);
    return submitChain(folder, plan, encodes, options);
  });
}
