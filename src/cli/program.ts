import { Command } from "commander";
import { packageVersion } from "../support/paths.js";
import { convertCommand, dataCommand, scoreCommand, statsCommand } from "./corpora.js";
import { compareCommand, reportCommand } from "./errors.js";
import {
  crossValidateCommand,
  doctorCommand,
  evaluateCommand,
  scoreDetectorsCommand,
  sweepCommand,
  trainCommand,
} from "./experiments.js";
import { figuresCommand, resultsCommand } from "./figures.js";
import { reproduceCommand } from "./reproduce.js";
import { slurmCommand } from "./slurm.js";
import { predictCommand, resolveCommand } from "./text.js";

const GROUPS = {
  "Plain text:": [resolveCommand, predictCommand],
  "Corpora:": [dataCommand, statsCommand, convertCommand],
  "Experiments:": [
    trainCommand,
    evaluateCommand,
    sweepCommand,
    reproduceCommand,
    crossValidateCommand,
    scoreDetectorsCommand,
    scoreCommand,
  ],
  "Results:": [resultsCommand, figuresCommand, compareCommand, reportCommand],
  "Clusters:": [slurmCommand],
  "Set-up:": [doctorCommand],
};

const HELP = `
Results go to standard output, and progress and warnings to standard error. With --json, scores
are fractions from 0 to 1. Bad input exits with 1 and one message.

Environment:
  PRODROP_CACHE     the cache folder
  PRODROP_MIRROR    a folder of NAME.tar.gz corpora, tried before any download
  PRODROP_ENCODER   the default encoder of experiments: a Hub name or a folder
  PRODROP_THREADS   threads for encoding and training (default: every allowed core)
  PRODROP_BACKEND   native or wasm, to insist on one TensorFlow backend
  PRODROP_PYTHON    in a clone, the Python for JupyterLab, tests and benchmarks
  HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE, HF_HUB_DOWNLOAD_TIMEOUT
                    the Hub's mirror, token, offline mode and seconds of silence allowed
  HF_HOME, HF_HUB_CACHE
                    Hugging Face's cache, which is only read
  HTTPS_PROXY, HTTP_PROXY, NO_PROXY
                    the proxy for all downloads

Example:
  echo "Ana llegó y dijo que venía sola." | prodrop resolve -`;

export function createProgram(): Command {
  const program = new Command("prodrop")
    .description("Zero pronoun resolution: plain text, corpora, experiments, scores and figures.")
    .addHelpText("after", HELP)
    .version(packageVersion());

  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const register of commands) register(program);
  }
  return program.helpCommand(true);
}
