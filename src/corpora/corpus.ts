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
}

/** One split's documents, or all of them when no split is named. */
export function documentsOf(corpus: Corpus, split?: string): readonly Document[] {
  if (split === undefined) return corpus.documents;
  const known = SPLITS.find((name) => name === split);
  if (!known) throw unknownName("split", split, SPLITS);
  const documents = corpus.splits[known];
  if (documents?.length) return documents;
  const present = SPLITS.filter((name) => corpus.splits[name]?.length).join(", ") || "none";
  throw new InputError(`${corpus.name} has no ${split} split. Its splits: ${present}.`);
}
