/** The CORPUS argument, which many commands share. */
import type { Command } from "commander";
import type { Corpus } from "../corpora/corpus.js";
import type { LoadOptions } from "../corpora/load.js";
import { TERMINAL } from "./terminal.js";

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
