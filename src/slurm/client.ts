/** Slurm's own commands: sbatch, squeue and scancel. No shell stands between. */
import { execFile } from "node:child_process";
import { parseArgs, promisify } from "node:util";
import { escapeRegExp, omitBy } from "es-toolkit";
import { InputError } from "../support/errors.js";
import { type Step, STEPS } from "./job-folder.js";

async function call(program: string, words: readonly string[]): Promise<string> {
  // A job would inherit the cores of the one that submits it, and squeue's defaults hide jobs.
  const env = omitBy(process.env, (_, name) => /^(SLURM_CPUS_PER_TASK$|SQUEUE_)/.test(`${name}`));
  try {
    const { stdout, stderr } = await promisify(execFile)(program, words, {
      env,
      maxBuffer: 2 ** 28,
    });
    // A site's own advice, such as that an account is nearly spent.
    process.stderr.write(stderr);
    return stdout;
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    throw new InputError(
      code === "ENOENT"
        ? `${program} is not on the path. Run this on a cluster's login node, or give --dry-run.`
        : `${program} failed:\n${stderr?.trim() || message}`,
      { cause: error },
    );
  }
}

/** The few of sbatch's options that bear on a chain of jobs. The others pass unread. */
function readOptions(options: readonly string[]): Record<string, string | boolean | undefined> {
  const known = {
    array: { type: "string", short: "a" },
    clusters: { type: "string", short: "M" },
    dependency: { type: "string", short: "d" },
    quiet: { type: "boolean", short: "Q" },
    wait: { type: "boolean", short: "W" },
  } as const;
  // The letters of a value, as in `-pbatch`, are no options.
  const args = options.filter((word) => !/^-[^-aMdQW]/.test(word));
  return parseArgs({ args, options: known, strict: false }).values;
}

const REFUSED = {
  array: "Give prodrop --shards, and --at-once for a limit.",
  wrap: "prodrop writes the scripts.",
  quiet: "Each job needs the number of the one before.",
  wait: "Let your next job depend on the last one, whose number is printed.",
  "test-only": "Give prodrop --dry-run.",
};

export function checkSbatchOptions(options: readonly string[]): void {
  const given = readOptions(options);
  for (const [name, advice] of Object.entries(REFUSED)) {
    if (name in given) throw new InputError(`sbatch's --${name} cannot be used here. ${advice}`);
  }
}

/** What the user's own `--dependency` adds to that on the job before. */
export function furtherDependency(options: readonly string[]): string {
  const { dependency } = readOptions(options);
  return typeof dependency === "string" ? `,${dependency}` : "";
}

function clusterOf(options: readonly string[]): string[] {
  const { clusters } = readOptions(options);
  return typeof clusters === "string" ? [`--clusters=${clusters}`] : [];
}

/** Returns the job's number. The words must include `--parsable`. */
export async function sbatch(words: readonly string[]): Promise<string> {
  const answer = await call("sbatch", words);
  const job = /^(\d+)(?:;.*)?$/m.exec(answer)?.[1];
  if (job === undefined) throw new InputError(`sbatch gave no job's number, but: ${answer}`);
  return job;
}

export async function scancel(jobs: readonly string[], options: readonly string[]): Promise<void> {
  if (jobs.length > 0) await call("scancel", [...clusterOf(options), ...jobs]);
}

export interface QueuedTask {
  readonly job: string;
  readonly step: Step;
  /** NaN for the last job, which is no array. */
  readonly shard: number;
  /** Slurm's word, such as `pending` or `running`. */
  readonly state: string;
}

/** The unfinished tasks of a job's folder, known by their scripts, so also if submitted by hand. */
export async function queuedTasks(
  folder: string,
  options: readonly string[],
): Promise<QueuedTask[]> {
  const words = ["--all", "--array", "--noheader", `--user=${process.getuid?.()}`];
  const queue = await call("squeue", [
    ...words,
    ...clusterOf(options),
    "--format=%F %K %T %o",
  ]).catch((error: Error) => {
    // Where there is no Slurm, nothing is queued.
    if ((error.cause as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  });
  const line = `^(\\d+) (\\S+) (\\S+) ${escapeRegExp(folder)}/(${STEPS.join("|")})\\.sh$`;
  return Array.from(queue.matchAll(new RegExp(line, "gm")), ([, job, shard, state, step]) => ({
    job: job!,
    step: step as Step,
    shard: Number(shard),
    state: state!.toLowerCase(),
  }));
}
