import { dirname } from "node:path";
import type { Command } from "commander";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadCorpusArgument,
} from "../corpus-options.js";
import { parseList, parseWholeNumber } from "../parsers.js";
import { runsFolderOption } from "../run-options.js";
import { addSystemOptions, type SystemFlags } from "../system-options.js";
import { note, print, TERMINAL } from "../terminal.js";

interface Flags extends CorpusFlags, SystemFlags {
  readonly system?: string;
  readonly layers?: string[];
  readonly seeds?: number[];
  readonly baselines?: string[];
  readonly testOn?: string[];
  readonly shard?: string;
  readonly out: string;
  readonly force?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("sweep")
    .description("Train and score a system on each of BERT's layers, and draw the figures.")
    .argument("<corpus>", CORPUS_HELP)
    .option("--system <name>", "the system to train (default: paper-compact)")
    .option("--layers <list>", "such as 8,10,last4 (default: 1 to 12, last4 and all)", parseList)
    .option("--seeds <list>", "such as 1,2,3 (default: 1)", (text) =>
      parseList(text).map(parseWholeNumber),
    )
    .option("--baselines <list>", "rules to score (default: nearest-np,nearest-subject)", parseList)
    .option("--test-on <list>", "other corpora to score each model and rule on", parseList)
    .option("--shard <I/N>", "do only the Ith of N shares of the runs, and draw nothing")
    .addOption(runsFolderOption())
    .option("--force", "repeat the runs that the folder already holds");
  addCorpusOptions(addSystemOptions(command))
    .addHelpText(
      "after",
      "\nExamples:\n  prodrop sweep sample\n  prodrop sweep ancora-es --seeds 1,2,3 --shard 2/4" +
        "\n  prodrop sweep ancora-es --layers 9 --test-on gaps-zh,gaps-ar",
    )
    .action(async (name: string, flags: Flags) => {
      const { sweepLayers } = await import("../../experiments/sweep.js");
      const { drawFigures } = await import("../../figures/draw.js");
      const { sweepRows, sweepText } = await import("../../figures/sweep-summary.js");
      const corpus = await loadCorpusArgument(name, flags);
      const testOn = [];
      for (const other of flags.testOn ?? []) {
        testOn.push(await loadCorpusArgument(other, { ...flags, lang: undefined }));
      }
      const runs = await sweepLayers(corpus, { ...flags, ...TERMINAL, options: flags.set, testOn });
      print(sweepRows(runs), flags.json, () => sweepText(runs));
      if (flags.shard) return note(`When all shards are done: prodrop figures --from ${flags.out}`);
      for (const scored of new Set([corpus, ...testOn].map((each) => each.name))) {
        const files = await drawFigures({ ...TERMINAL, folder: flags.out, corpus: scored });
        note(`Figures and tables: ${dirname(files[0]!)}`);
      }
    });
}
