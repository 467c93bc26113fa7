import type { Command } from "commander";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadCorpusArgument,
} from "../corpus-options.js";
import { runsFolderOption } from "../run-options.js";
import { note, print, TERMINAL } from "../terminal.js";

interface Flags extends CorpusFlags {
  readonly out: string;
  readonly model?: string | true;
  readonly json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("score-detectors")
    .description("Measure how well Minos and its baseline find zero subjects from tags alone.")
    .argument("<corpus>", CORPUS_HELP)
    .option("--model [dir]", "also score the shipped model, or that in DIR, from plain text")
    .addOption(runsFolderOption())
    .option("--json", "print the records as JSON");
  addCorpusOptions(command)
    .addHelpText("after", "\nExample:\n  prodrop score-detectors ud-pl-pud")
    .action(async (name: string, flags: Flags) => {
      const { scoreDetectors } = await import("../../experiments/polish/detection.js");
      const { detectionTable } = await import("../../figures/polish/detection.js");
      const { toText } = await import("../../figures/table-formats.js");
      const corpus = await loadCorpusArgument(name, flags);
      const records = await scoreDetectors(corpus, { ...flags, ...TERMINAL });
      print(records, flags.json, () => toText(detectionTable(records)));
      note(`The records are in ${flags.out}.`);
    });
}
