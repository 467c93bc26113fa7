import { type Command, Option } from "commander";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadOptionsOf,
} from "../corpus-options.js";
import { printText } from "../terminal.js";

interface Flags extends CorpusFlags {
  readonly to: "conllu";
  readonly split?: string;
  readonly out?: string;
}

export function register(program: Command): void {
  const command = program
    .command("convert")
    .description("Write a corpus of any format as CoNLL-U with CorefUD's entities.")
    .argument("<corpus>", CORPUS_HELP)
    .addOption(
      new Option("--to <format>", "the format to write").choices(["conllu"]).default("conllu"),
    )
    .option("--split <name>", "only this split: train, dev or test")
    .option("--out <file>", "write to this file, not to standard output");
  addCorpusOptions(command)
    .addHelpText(
      "after",
      "\nExample:\n  prodrop convert sample --to conllu --split dev > dev.conllu",
    )
    .action(async (corpus: string, flags: Flags) => {
      const { convert } = await import("../../corpora/convert.js");
      const { writeAtomically } = await import("../../support/files.js");
      const text = await convert(corpus, { ...loadOptionsOf(flags, flags.split), to: flags.to });
      if (flags.out === undefined) printText(text);
      else await writeAtomically(flags.out, text);
    });
}
