import type { Command } from "commander";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadCorpusArgument,
} from "../corpus-options.js";
import { addSystemOptions, layersOption, seedOption, type SystemFlags } from "../system-options.js";
import { print, TERMINAL } from "../terminal.js";

interface Flags extends CorpusFlags, SystemFlags {
  readonly split?: string;
  readonly system?: string;
  readonly model?: string;
  readonly layers?: string;
  readonly seed?: number;
  readonly setting?: string;
  readonly out?: string;
}

export function register(program: Command): void {
  const command = program
    .command("evaluate")
    .description("Score the shipped model, a trained one or a rule on a corpus's zeros.")
    .argument("<corpus>", CORPUS_HELP)
    .option("--split <name>", "train, dev or test (default: every document)")
    .option(
      "--system <name>",
      "such as nearest-subject; one that learns is trained first, with --layers and --seed",
    )
    .option("--model <dir>", "a folder that `prodrop train` wrote (default: the shipped model)")
    .option("--setting <name>", "what is given: gold-azp (default), gold-zeros, or only the text")
    .option("--out <dir>", "also record a run of the dev and test splits in this folder")
    .addOption(layersOption())
    .addOption(seedOption());
  addCorpusOptions(addSystemOptions(command))
    .addHelpText(
      "after",
      "\nExamples:\n  prodrop evaluate sample-pl --setting text\n" +
        "  prodrop evaluate sample --system nearest-subject\n" +
        "  prodrop evaluate sample --split test --model models/first",
    )
    .action(async (name: string, flags: Flags) => {
      const { evaluate } = await import("../../experiments/evaluate.js");
      const { evaluationTable } = await import("../../figures/evaluation-table.js");
      const { toText } = await import("../../figures/table-formats.js");
      const corpus = await loadCorpusArgument(name, flags);
      const result = await evaluate(corpus, { ...flags, ...TERMINAL, options: flags.set });
      print(result, flags.json, () => toText(evaluationTable(result)));
    });
}
