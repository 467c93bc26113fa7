import type { Document } from "../document/model.js";
import { InputError, unknownName } from "../support/errors.js";

export const SPLITS = ["train", "dev", "test"] as const;
export type Split = (typeof SPLITS)[number];

export interface Corpus {
  /** A known name, or the base name of the file or folder. Never a whole path. */
  readonly name: string;
  /** SHA-256 of the content. It does not depend on where the files lie or how they were packed. */
  readonly checksum: string;
  /** True for the embedded sample, whose scores show that the pipeline runs and nothing more. */
  readonly demonstration: boolean;
  readonly documents: readonly Document[];
  /** The documents of each split that the corpus has. */
  readonly splits: Readonly<Partial<Record<Split, readonly Document[]>>>;
  /** How the documents came to their splits, in words. */
  readonly splitRule?: string;
  /** The formats that its files are in, such as `CoNLL-U`. */
  readonly formats?: readonly string[];
  /** Why each file that `skipBad` left out could not be read. */
  readonly skipped?: readonly string[];
  /** What to use instead, when its format cannot hold zeros. Errors about missing zeros add it. */
  readonly advice?: string;
}

export function splitOf(name: string): Split {
  const known = SPLITS.find((split) => split === name);
  if (!known) throw unknownName("split", name, SPLITS);
  return known;
}

export function missingSplit(corpus: string, split: string, present: readonly Split[]): InputError {
  const names = SPLITS.filter((name) => present.includes(name)).join(", ") || "none";
  return new InputError(`${corpus} has no ${split} split. Its splits: ${names}.`);
}

/** One split's documents, or all of them when no split is named. */
export function documentsOf(corpus: Corpus, split?: string): readonly Document[] {
  if (split === undefined) return corpus.documents;
  const documents = corpus.splits[splitOf(split)];
  if (documents?.length) return documents;
  const present = SPLITS.filter((name) => corpus.splits[name]?.length);
  throw missingSplit(corpus.name, split, present);
}
