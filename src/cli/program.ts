import { Command } from "commander";
import { packageVersion } from "../records/provenance.js";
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

const GROUPS = {
  "Plain text:": [resolve],
  "Corpora:": [data, stats, convert],
  "Experiments:": [train, evaluate, sweep, crossValidate, scoreDetectors, score],
  "Results:": [results, figures, compare, report],
  "Set-up:": [doctor],
};

export function createProgram(): Command {
  const program = new Command("prodrop")
    .description("Zero pronoun resolution: plain text, corpora, experiments, scores and figures.")
    .addHelpText(
      "after",
      '\nExample:\n  echo "Ana llegó y dijo que venía sola." | prodrop resolve -',
    )
    .version(packageVersion());

  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const command of commands) command.register(program);
  }
  return program.helpCommand(true);
}
