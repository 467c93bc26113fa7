/** The commands that run a model on the user's own text. */
import { type Command, InvalidArgumentError, Option } from "commander";
import type { FileOptions } from "../model/text/files.js";
import type { PredictOptions } from "../model/predict.js";
import { note, printText, TERMINAL } from "./terminal.js";

function parseProbability(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (!(value >= 0 && value <= 1)) throw new InvalidArgumentError("Expected a number from 0 to 1.");
  return value;
}

function addModelOptions(command: Command): Command {
  return command
    .option("--model <name>", "large (the default), small, or a folder that `prodrop train` wrote")
    .option("--encoder <name>", "the folder of the model's encoder, if it is not in the cache");
}

const RESOLVE_EXAMPLES = `
Example:
  echo "Maria wróciła już z Francji. Spędziła tam miesiąc." | prodrop resolve -
  prodrop resolve chat.csv --group chat --speaker author --json --out answers.jsonl
  prodrop resolve film.srt --fill pronoun --out film.filled.srt`;

export type ResolveFlags = FileOptions & { readonly lang?: string };

/** How `resolve` reads and writes, here and on a cluster. Each command adds its own `--out`. */
export function addResolveOptions(command: Command): Command {
  command
    .addOption(
      new Option("--fill <with>", "what goes into the gaps (default: brackets)").choices([
        "brackets",
        "pronoun",
        "name",
      ]),
    )
    .option("--threshold <p>", "leave out zeros that are less sure than this", parseProbability)
    .option("--lang <code>", "the language, such as pl (default: told from each text)")
    .option("--json", "print zeros, entities and offsets; for several documents, one line each")
    .addOption(
      new Option("--offsets <unit>", "codepoints slice a Python string (default: utf16)").choices([
        "utf16",
        "codepoints",
      ]),
    )
    .addOption(new Option("--to <format>", "print CorefUD").choices(["conllu"]).conflicts("json"))
    .addOption(
      new Option("--from <format>", "the input's format (default: by its ending)").choices([
        "text",
        "jsonl",
        "csv",
        "tsv",
        "srt",
        "vtt",
      ]),
    )
    .option("--field <name>", "the field or column that holds the text (default: text)")
    .option("--group <field>", "neighbouring records with one value of it are one conversation")
    .option("--speaker <field>", "the field that says who speaks");
  return addModelOptions(command);
}

export function resolveCommand(program: Command): void {
  const command = program
    .command("resolve")
    .description("Find the dropped pronouns of plain text, and fill them in.")
    .argument(
      "<input...>",
      "text files, folders, .jsonl, .csv, .tsv, .srt, .vtt, or - for standard input",
    )
    .option("--out <path>", "write here; the same command goes on after an interruption");
  addResolveOptions(command)
    .addHelpText("after", RESOLVE_EXAMPLES)
    .action(async (inputs: string[], flags: ResolveFlags) => {
      const { resolveFiles } = await import("../model/text/files.js");
      const { documents, bad } = await resolveFiles(inputs, {
        ...flags,
        ...TERMINAL,
        language: flags.lang,
        write: printText,
        onError: (message) => note(`error: ${message}`),
      });
      // It clears the last line of progress.
      printText("");
      if (bad === 0) return;
      note(`${bad} of ${documents} documents could not be resolved`);
      process.exitCode = 1;
    });
}

export function predictCommand(program: Command): void {
  const command = program
    .command("predict")
    .description("Add zeros and entities to a CoNLL-U file, as the CRAC shared task asks.")
    .argument("<file>", "a CoNLL-U file, or - for standard input")
    .option("--lang <code>", "its language, if its name does not say (default: told from the text)")
    .option("--out <file>", "write here, not to standard output");
  addModelOptions(command)
    .addHelpText(
      "after",
      "\nExample:\n  prodrop predict es_ancora-corefud-test.conllu --out response.conllu",
    )
    .action(async (file: string, flags: PredictOptions & { lang?: string }) => {
      const { predict } = await import("../model/predict.js");
      const written = await predict(file, { ...flags, ...TERMINAL, language: flags.lang });
      printText(flags.out === undefined ? written : "");
    });
}
