/** The commands that send work to a Slurm cluster, and the one that its jobs run. */
import { realpathSync } from "node:fs";
import { hostname } from "node:os";
import { Argument, type Command, InvalidArgumentError } from "commander";
import { omit } from "es-toolkit";
import type { Step } from "../slurm/job-folder.js";
import type { Submission, SubmitOptions } from "../slurm/submit.js";
import { threadCount } from "../support/threads.js";
import { addSweepOptions, type SweepFlags } from "./experiments.js";
import { parseWholeNumber } from "./options.js";
import { note, print, TERMINAL } from "./terminal.js";
import { addResolveOptions, type ResolveFlags } from "./text.js";

type ClusterFlags = Pick<SubmitOptions, "shards" | "atOnce" | "dryRun">;
const CLUSTER_FLAGS = ["shards", "atOnce", "dryRun"] as const;

function parseCount(text: string): number {
  const count = parseWholeNumber(text);
  if (count < 1) throw new InvalidArgumentError("Expected 1 or more.");
  return count;
}

function addClusterOptions(command: Command, operands: string, example: string): Command {
  return command
    .usage(`[options] ${operands} [-- sbatch options]`)
    .showHelpAfterError("(Options for sbatch go last, after --.)")
    .option("--shards <n>", "divide the work among at most this many tasks", parseCount, 8)
    .option("--at-once <n>", "let only this many run at one time", parseCount)
    .option("--dry-run", "download and plan, then print the scripts and submit nothing")
    .addHelpText(
      "after",
      "\nEvery job gets the words after --, such as sbatch's --partition, --account, --time and" +
        "\n--mem. Its threads are sbatch's --cpus-per-task. The same command again submits only" +
        `\nwhat is missing.\n\nExample:\n  ${example}`,
    );
}

/** Commander drops the `--`, and gives what follows it as operands. */
function splitOperands(
  { args }: Command,
  { shards, atOnce, dryRun }: ClusterFlags,
): [operands: string[], options: SubmitOptions] {
  const [, script, ...typed] = process.argv;
  const sbatch = typed.includes("--") ? typed.slice(typed.indexOf("--") + 1) : [];
  const launcher = [process.execPath, ...process.execArgv, realpathSync(script!)];
  const again = typed.filter((word) => word !== "--dry-run");
  const options = { ...TERMINAL, shards, atOnce, dryRun, sbatch, launcher, typed: again };
  return [args.slice(0, args.length - sbatch.length), options];
}

function describeSubmission({ status, jobs }: Submission): string {
  if (jobs[0]!.job === undefined) {
    const scripts = jobs.map(({ step, script }) => `==> ${step}.sh <==\n${script}`);
    return [...scripts, "==> to submit them <==", ...jobs.map(({ line }) => line)].join("\n");
  }
  const lines = jobs.map(({ job, step, array }) => `Job ${job}: ${step} ${array ?? ""}`.trimEnd());
  return [...lines, `Follow it with: ${status}`].join("\n");
}

function sweepCommand(slurm: Command): void {
  const command = slurm
    .command("sweep")
    .description("Submit a sweep: arrays that encode and train, and a last job that draws.");
  const example = "prodrop slurm sweep ancora-es --seeds 1,2,3 --shards 6 -- -c 4 -t 2:00:00";
  addClusterOptions(addSweepOptions(command), "<corpus>", example)
    .allowExcessArguments()
    .action(async (corpus: string, flags: SweepFlags & ClusterFlags) => {
      const [operands, options] = splitOperands(command, flags);
      if (operands.length !== 1) command.error("error: name one corpus, before the --");
      const { submitSweep } = await import("../slurm/sweep.js");
      const { json, lang, set, ...own } = omit(flags, CLUSTER_FLAGS);
      const settings = { ...own, language: lang, options: set };
      print(await submitSweep(corpus, settings, options), json, describeSubmission);
    });
}

function resolveCommand(slurm: Command): void {
  const command = slurm
    .command("resolve")
    .description("Submit `resolve`: an array that answers, and a last job that joins the answers.")
    .argument("<input...>", "text files, folders, .jsonl, .csv, .tsv, .srt or .vtt")
    .requiredOption("--out <path>", "where the last job writes what `resolve --out` would");
  const example = "prodrop slurm resolve texts --out answers.jsonl --shards 20 -- -c 4 -p cpu";
  addClusterOptions(addResolveOptions(command), "<input...>", example).action(
    async (_: string[], flags: ResolveFlags & ClusterFlags & { out: string }) => {
      const [inputs, options] = splitOperands(command, flags);
      if (inputs.length === 0) command.error("error: name the input, before the --");
      const { submitResolve } = await import("../slurm/resolve.js");
      const { lang, ...own } = omit(flags, CLUSTER_FLAGS);
      const submission = await submitResolve(inputs, { ...own, language: lang }, options);
      print(submission, false, describeSubmission);
    },
  );
}

const FOLDER_HELP = "the job's folder, which the submission printed";

function statusCommand(slurm: Command): void {
  slurm
    .command("status")
    .description("Say which shards are done, queued or missing, or show what was gathered.")
    .argument("<folder>", FOLDER_HELP)
    .option("--json", "print the state as JSON")
    .addHelpText("after", "\nExample:\n  prodrop slurm status answers.jsonl.prodrop-slurm")
    .action(async (folder: string, { json }: { json?: boolean }) => {
      const { statusOf } = await import("../slurm/tasks.js");
      const status = await statusOf(folder);
      print(status, json, ({ summary }) => summary);
      if (!status.ok) process.exitCode = 1;
    });
}

function taskCommand(slurm: Command): void {
  slurm
    .command("task")
    .description("Do one task here and now. The batch scripts call this.")
    .argument("<folder>", FOLDER_HELP)
    .addArgument(new Argument("<step>").choices(["encode", "shard", "gather"]))
    .argument("[shard]", "its number, from 1", parseCount)
    .addHelpText("after", "\nExample:\n  prodrop slurm task answers.jsonl.prodrop-slurm shard 3")
    .action(async (folder: string, step: Step, shard?: number) => {
      const { gather, runShard } = await import("../slurm/tasks.js");
      const restarts = process.env.SLURM_RESTART_COUNT ?? 0;
      note(`Started on ${hostname()}. Threads: ${threadCount()}. Restarts: ${restarts}.`);
      if (step !== "gather")
        return runShard(folder, step, shard, TERMINAL).then(() => note("Done."));
      const outcome = await gather(folder, TERMINAL);
      print(outcome, false, ({ summary }) => summary);
      if (!outcome.ok) process.exitCode = 1;
    });
}

export function slurmCommand(program: Command): void {
  const slurm = program
    .command("slurm")
    .description("Run a sweep, or `resolve` over much text, as job arrays on a Slurm cluster.")
    .addHelpText("after", "\nExample:\n  prodrop slurm sweep sample --shards 2 --dry-run");
  for (const register of [sweepCommand, resolveCommand, statusCommand, taskCommand])
    register(slurm);
}
