import type { Command } from "commander";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadCorpusArgument,
} from "../corpus-options.js";
import { addSystemOptions, layersOption, seedOption, type SystemFlags } from "../system-options.js";
import { note, print, TERMINAL } from "../terminal.js";

interface Flags extends CorpusFlags, SystemFlags {
  readonly system: string;
  readonly layers?: string;
  readonly seed?: number;
  readonly out: string;
}

export function register(program: Command): void {
  const command = program
    .command("train")
    .description("Train a system, choose its epoch on dev, score dev and test, and save it.")
    .argument("<corpus>", CORPUS_HELP)
    .requiredOption("--system <name>", "such as entity, paper-compact or crete")
    .addOption(layersOption())
    .addOption(seedOption())
    .requiredOption("--out <dir>", "the folder for the model and its run record");
  addCorpusOptions(addSystemOptions(command))
    .addHelpText(
      "after",
      "\nExample:\n  prodrop train sample --system paper-compact --set epochs=5 --out models/first",
    )
    .action(async (name: string, flags: Flags) => {
      const { train } = await import("../../experiments/train.js");
      const { resultsTable } = await import("../../figures/results-table.js");
      const { toText } = await import("../../figures/table-formats.js");
      const corpus = await loadCorpusArgument(name, flags);
      const run = await train(corpus, { ...flags, ...TERMINAL, options: flags.set });
      print(run.record, flags.json, () => toText(resultsTable([run])));
      note(`The model and its run record are in ${flags.out}.`);
    });
}
