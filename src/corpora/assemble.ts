/** From the documents of many files to one corpus: unique ids, and splits. */
import type { Document } from "../document/model.js";
import { errorAt, messageOf } from "../support/errors.js";
import { type Corpus, type Split, splitOf, SPLITS } from "./corpus.js";
import type { FileContent } from "./read-files.js";

export interface Member {
  readonly document: Document;
  readonly split?: Split;
}

export function membersOf({ file, documents }: FileContent, split?: Split): Member[] {
  return documents.map(({ document, split: header }) => {
    try {
      return { document, split: header ? splitOf(header.text) : split };
    } catch (error) {
      throw errorAt(file, header?.number, messageOf(error));
    }
  });
}

/** Records tell documents apart by id, so a repeated one gets a number. */
export function withUniqueIds(
  members: readonly Member[],
  warn: (message: string) => void,
): Member[] {
  const taken = new Set(members.map(({ document }) => document.id));
  const counts = new Map<string, number>();
  return members.map(({ document, split }) => {
    let count = (counts.get(document.id) ?? 0) + 1;
    while (count > 1 && taken.has(`${document.id}~${count}`)) count++;
    counts.set(document.id, count);
    if (count === 1) return { document, split };
    const id = `${document.id}~${count}`;
    warn(`${document.id}: several documents have this id, and a later one was renamed (${id})`);
    return { document: { ...document, id }, split };
  });
}

export function documentsAndSplits(
  members: readonly Member[],
): Pick<Corpus, "documents" | "splits"> {
  const of = (wanted: Split): Document[] =>
    members.filter(({ split }) => split === wanted).map(({ document }) => document);
  const splits = SPLITS.map((split) => [split, of(split)] as const);
  return {
    documents: members.map(({ document }) => document),
    splits: Object.fromEntries(splits.filter(([, documents]) => documents.length > 0)),
  };
}
