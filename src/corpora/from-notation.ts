import { type NotatedDocument, readTypedNotation } from "../formats/notation.js";
import { errorAt, unknownName } from "../support/errors.js";
import { sha256OfValue } from "../support/hash.js";
import { documentsAndSplits } from "./assemble.js";
import { type Corpus, SPLITS } from "./corpus.js";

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
