#!/usr/bin/env node
import { Command } from "commander";
import { packageVersion } from "../records/provenance.js";
import { InputError } from "../support/errors.js";
import * as compare from "./commands/compare.js";
import * as convert from "./commands/convert.js";
import * as crossValidate from "./commands/cross-validate.js";
import * as data from "./commands/data.js";
import * as doctor from "./commands/doctor.js";
import * as evaluate from "./commands/evaluate.js";
import * as figures from "./commands/figures.js";
import * as report from "./commands/report.js";
import * as resolve from "./commands/resolve.js";
import * as results from "./commands/results.js";
import * as scoreDetectors from "./commands/score-detectors.js";
import * as score from "./commands/score.js";
import * as stats from "./commands/stats.js";
import * as sweep from "./commands/sweep.js";
import * as train from "./commands/train.js";
import { note } from "./terminal.js";

const GROUPS = {
  "Plain text:": [resolve],
  "Corpora:": [data, stats, convert],
  "Experiments:": [train, evaluate, sweep, crossValidate, scoreDetectors, score],
  "Results:": [results, figures, compare, report],
  "Set-up:": [doctor],
};

const program = new Command("prodrop")
  .description("Zero pronoun resolution: corpora, experiments, scores and figures.")
  .version(packageVersion());

for (const [heading, commands] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const command of commands) command.register(program);
}
program.helpCommand(true);

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  // The system's own errors, such as a folder that cannot be written, name their path and cause.
  if (!(error instanceof InputError || (error instanceof Error && "syscall" in error))) throw error;
  note(`error: ${error.message}`);
  process.exitCode = 1;
}
