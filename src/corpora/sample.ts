import { readFile } from "node:fs/promises";
import { type NotatedDocument, readTypedNotation } from "../formats/notation.js";
import { errorAt, unknownName } from "../support/errors.js";
import { sha256OfValue } from "../support/hash.js";
import { packagePath } from "../support/paths.js";
import { documentsAndSplits } from "./assemble.js";
import { type Corpus, SPLITS } from "./corpus.js";

const LANGUAGES = ["zh", "ar", "pl", "es"];

/** The whole embedded sample, and each of its languages alone. */
export const SAMPLE_NAMES: readonly string[] = [
  "sample",
  ...LANGUAGES.map((language) => `sample-${language}`),
];

export function corpusOf(name: string, entries: readonly NotatedDocument[]): Corpus {
  const members = entries.map(({ document, split }) => {
    return { document, split: SPLITS.find((known) => known === split?.text) };
  });
  return {
    name,
    // Of the documents, not the text: another ICU version may cut the same text into other words.
    checksum: sha256OfValue(entries.map(({ document, split }) => [document, split?.text])),
    demonstration: false,
    ...documentsAndSplits(members),
  };
}

/** A corpus from text in the inline notation. Its splits are those that `# split` lines name. */
export function corpusFromNotation(
  text: string,
  { name = "typed", language }: { readonly name?: string; readonly language?: string } = {},
): Corpus {
  const entries = readTypedNotation(text, { id: name, language });
  for (const { split } of entries) {
    if (split && !SPLITS.some((known) => known === split.text)) {
      throw errorAt(name, split.number, unknownName("split", split.text, SPLITS).message);
    }
  }
  return corpusOf(name, entries);
}

/** The model-written, model-labelled sample in data/sample. */
export async function loadSample(name = "sample"): Promise<Corpus> {
  if (!SAMPLE_NAMES.includes(name)) throw unknownName("sample", name, SAMPLE_NAMES);
  const files = LANGUAGES.filter((language) => name === "sample" || name === `sample-${language}`);
  const entries = await Promise.all(
    files.map(async (language) => {
      const file = `${language}.txt`;
      const text = await readFile(packagePath("data", "sample", file), "utf8");
      return readTypedNotation(text, { id: file });
    }),
  );
  return { ...corpusOf(name, entries.flat()), demonstration: true };
}
