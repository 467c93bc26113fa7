import type { Command } from "commander";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadCorpusArgument,
} from "../corpus-options.js";
import { parseList, parseWholeNumber } from "../parsers.js";
import { runsFolderOption } from "../run-options.js";
import { addSystemOptions, seedOption, type SystemFlags } from "../system-options.js";
import { note, print, TERMINAL } from "../terminal.js";

interface Flags extends CorpusFlags, SystemFlags {
  readonly system?: string;
  readonly folds?: number;
  readonly settings?: string[];
  readonly seed?: number;
  readonly out: string;
}

export function register(program: Command): void {
  const command = program
    .command("cross-validate")
    .description("Cross-validate Crete and its baselines in the Polish paper's six settings.")
    .argument("<corpus>", CORPUS_HELP)
    .option("--system <name>", "a system that does not read BERT (default: crete)")
    .option("--folds <n>", "how many folds (default: 10)", parseWholeNumber)
    .option("--settings <list>", "only these, such as gold-clusters (default: all)", parseList)
    .addOption(seedOption())
    .addOption(runsFolderOption());
  addCorpusOptions(addSystemOptions(command, { encoder: false }))
    .addHelpText("after", "\nExample:\n  prodrop cross-validate kpwr-pl --settings gold-clusters")
    .action(async (name: string, flags: Flags) => {
      const { crossValidate } = await import("../../experiments/polish/cross-validate.js");
      const { conllTable, firstNameTable, parentTable } =
        await import("../../figures/polish/tables.js");
      const { toText } = await import("../../figures/table-formats.js");
      const corpus = await loadCorpusArgument(name, flags);
      const runs = await crossValidate(corpus, { ...flags, ...TERMINAL, options: flags.set });
      const tables = [conllTable, parentTable, firstNameTable];
      const records = runs.map(({ record }) => record);
      print(records, flags.json, () => tables.map((table) => toText(table(runs))).join("\n\n"));
      note(`The ${runs.length} run records are in ${flags.out}.`);
    });
}
