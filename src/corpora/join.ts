import { sha256OfValue } from "../support/hash.js";
import { documentsAndSplits, type Member, withUniqueIds } from "./assemble.js";
import { type Corpus, SPLITS } from "./corpus.js";

function splitMembers({ documents, splits }: Corpus): Member[] {
  const splitOf = new Map(
    SPLITS.flatMap((split) => (splits[split] ?? []).map((document) => [document, split] as const)),
  );
  return documents.map((document) => ({ document, split: splitOf.get(document) }));
}

/** Several corpora as one, split by split. A document without a split stays without one. */
export function joinCorpora(parts: readonly Corpus[], warn: (message: string) => void): Corpus {
  const skipped = parts.flatMap((part) => part.skipped ?? []);
  return {
    name: parts.map(({ name }) => name).join("+"),
    // In order, since the order of the training documents changes what is learned.
    checksum: sha256OfValue(parts.map(({ checksum }) => checksum)),
    demonstration: parts.some(({ demonstration }) => demonstration),
    ...documentsAndSplits(withUniqueIds(parts.flatMap(splitMembers), warn)),
    splitRule: "as in each of the joined corpora",
    formats: [...new Set(parts.flatMap((part) => part.formats ?? []))],
    ...(skipped.length > 0 && { skipped }),
  };
}
