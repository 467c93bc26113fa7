import type { Command } from "commander";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadOptionsOf,
} from "../corpus-options.js";
import { addFindOptions, type FindFlags } from "../run-options.js";
import { print } from "../terminal.js";

interface Flags extends CorpusFlags, FindFlags {
  readonly out: string;
  readonly split?: string;
  readonly json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("report")
    .description("Write the error explorer for a corpus's runs: one HTML file that works offline.")
    .argument("<corpus>", CORPUS_HELP)
    .requiredOption("--out <file>", "the HTML file to write; it quotes the corpus")
    .option("--split <name>", "only this split (default: all that the runs were scored on)")
    .option("--json", "print the file's name and counts as JSON");
  addCorpusOptions(addFindOptions(command))
    .addHelpText(
      "after",
      "\nExamples:\n  prodrop report ancora-es --out errors.html\n  prodrop report sample --from runs --out errors.html",
    )
    .action(async (name: string, flags: Flags) => {
      const { report } = await import("../../analysis/report.js");
      const { out, from, setting, split, json } = flags;
      const written = await report(name, { ...loadOptionsOf(flags, split), out, from, setting });
      print(written, json, ({ file }) => file);
    });
}
