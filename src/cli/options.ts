/** The arguments and options that several commands share. */
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Corpus } from "../corpora/corpus.js";
import type { LoadOptions } from "../corpora/read-path.js";
import { USER_RUNS_FOLDER } from "../evaluation/store.js";
import type { Json, JsonObject } from "../support/hash.js";
import { TERMINAL } from "./terminal.js";

export function parseWholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function parseList(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}

// The CORPUS argument, which many commands share.

export const CORPUS_HELP: string =
  "a corpus name (see `prodrop data list`), a file, a folder or an archive";

export interface CorpusFlags {
  readonly lang?: string;
  readonly skipBad?: boolean;
  readonly ids?: string;
  readonly allWarnings?: boolean;
}

/** Adds the options that say how CORPUS is read. A command adds its own `--split`. */
export function addCorpusOptions(command: Command): Command {
  return command
    .option("--lang <code>", "the language of files that name none; in OntoNotes, zh or ar")
    .option("--skip-bad", "in a folder or an archive, leave out unreadable files and count them")
    .option("--ids <folder>", "where OntoNotes' train.id, development.id and test.id lie")
    .option("--all-warnings", "print every warning, not one line for each kind");
}

/** With `split`, only that split is loaded. */
export function loadOptionsOf(flags: CorpusFlags, split?: string): LoadOptions {
  const { lang: language, skipBad, ids, allWarnings } = flags;
  return { ...TERMINAL, language, skipBad, ids, allWarnings, split };
}

export async function loadCorpusArgument(
  nameOrPath: string,
  flags: CorpusFlags,
  split?: string,
): Promise<Corpus> {
  const { loadCorpus } = await import("../corpora/load.js");
  return loadCorpus(nameOrPath, loadOptionsOf(flags, split));
}

/** The flags that the commands which run a system share. */
export interface SystemFlags {
  readonly set?: JsonObject;
  readonly encoder?: string;
  readonly json?: boolean;
}

export function parseValue(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}

function addSetting(text: string, earlier: JsonObject = {}): JsonObject {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Expected NAME=VALUE, such as epochs=5.");
  return { ...earlier, [name]: parseValue(value!) };
}

export function addSystemOptions(command: Command, { encoder = true } = {}): Command {
  if (encoder) {
    command.option(
      "--encoder <name>",
      "a BERT checkpoint's Hub name or folder (default: multilingual)",
    );
  }
  return command
    .option("--set <name=value>", "change a hyperparameter; may be repeated", addSetting)
    .option("--json", "print the result as JSON, with scores as fractions");
}

export function seedOption(): Option {
  return new Option("--seed <n>", "the random seed (default: 1)").argParser(parseWholeNumber);
}

export function layersOption(): Option {
  return new Option("--layers <setting>", "1 to 12, last4 or all (default: the system's own)");
}

// The options that say where runs are written, and which recorded ones are read.

export function runsFolderOption(): Option {
  return new Option("--out <dir>", "the folder of runs").default(USER_RUNS_FOLDER);
}

export interface FindFlags {
  readonly from?: string;
  readonly setting?: string;
}

/** For the commands that look for one corpus's runs. */
export function addFindOptions(command: Command): Command {
  return command
    .option("--from <dir>", "a folder of runs (default: the committed results and runs/)")
    .option("--setting <name>", "only runs in this setting, such as gold-clusters");
}

export interface FolderFlags {
  readonly from?: string;
  readonly corpus?: string;
}

/** For the commands that read a whole folder of runs. */
export function addFolderOptions(command: Command): Command {
  return command
    .option("--from <dir>", "a folder of runs (default: the results that ship with prodrop)")
    .option("--corpus <name>", "only this corpus");
}
