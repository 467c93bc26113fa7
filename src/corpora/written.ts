/** The model-written, model-labelled training text in data/written. */
import { readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { readTypedNotation } from "../formats/notation.js";
import { sum } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { packagePath } from "../support/paths.js";
import type { CorpusDescription } from "./catalog.js";
import type { Corpus } from "./corpus.js";
import { corpusOf } from "./from-notation.js";

export const WRITTEN = "written";
export const WRITTEN_FOLDER: string = packagePath("data", WRITTEN);

function writtenFiles(): string[] {
  const names = readdirSync(WRITTEN_FOLDER).filter((name) => name.endsWith(".txt"));
  return names.sort().map((name) => join(WRITTEN_FOLDER, name));
}

export function describeWritten(): CorpusDescription {
  return {
    name: WRITTEN,
    language: "mul",
    description: "model-written, model-labelled text in several languages; train and dev only",
    licence: "the same as prodrop's",
    credit: "written and labelled for prodrop by a language model",
    bytes: sum(writtenFiles().map((path) => statSync(path).size)),
  };
}

export async function loadWritten(language?: string): Promise<Corpus> {
  const entries = await Promise.all(
    writtenFiles().map(async (path) =>
      readTypedNotation(await readFile(path, "utf8"), { id: basename(path) }),
    ),
  );
  const wanted = entries
    .flat()
    .filter(({ document }) => language === undefined || document.language === language);
  if (wanted.length === 0) throw new InputError(`${WRITTEN} has no text in ${language}.`);
  return corpusOf(language ? `${WRITTEN}-${language}` : WRITTEN, wanted);
}
