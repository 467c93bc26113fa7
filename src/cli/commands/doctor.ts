import type { Command } from "commander";
import { parseList } from "../parsers.js";
import { print, TERMINAL } from "../terminal.js";

interface Flags {
  readonly installNative?: boolean;
  readonly fetchModel?: boolean;
  readonly prune?: string[] | true;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("doctor")
    .description("Show the TensorFlow backend, the encoder and the cache, and mend or prune them.")
    .option("--install-native", "build native TensorFlow if it is missing (Linux, micromamba, g++)")
    .option("--fetch-model", "download the encoder if it is missing")
    .option(
      "--prune [parts]",
      "remove abandoned temporary files, and any of vectors,models,corpora,checkpoints,tensorflow",
      parseList,
    )
    .option("--json", "print the findings as JSON")
    .addHelpText("after", "\nExamples:\n  prodrop doctor\n  prodrop doctor --prune vectors")
    .action(async (flags: Flags) => {
      const { describeDiagnosis, doctor } = await import("../../experiments/doctor.js");
      const prune = flags.prune === true ? [] : flags.prune;
      print(await doctor({ ...flags, ...TERMINAL, prune }), flags.json, describeDiagnosis);
    });
}
