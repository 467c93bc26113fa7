import type { Document } from "../../document/model.js";
import { groupBy, range, sum } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { Random } from "../../support/random.js";

/** The links that it takes to join each entity's mentions and zeros. */
export function linkCount({ entities }: Document): number {
  return sum(
    entities.map(({ mentions, zeros }) => Math.max(0, mentions.length + zeros.length - 1)),
  );
}

/**
 * Folds whose sizes differ by one document at most, as do their shares of each genre. Within that,
 * the documents with most links go first, each to the fold with fewest so far.
 */
export function balancedFolds(
  documents: readonly Document[],
  count: number,
  seed: number,
): Document[][] {
  if (!Number.isInteger(count) || count < 2 || count > documents.length) {
    const have = `there are ${documents.length} documents`;
    throw new InputError(`cannot make ${count} folds: at least 2 are needed, and ${have}`);
  }
  const folds = range(0, count).map(() => ({ documents: [] as Document[], links: 0, ofGenre: 0 }));
  const byId = documents.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const genres = groupBy(new Random(seed).shuffled(byId), ({ genre }) => genre);
  // The largest genre comes last, since it has the most room to even out the links.
  for (const genre of [...genres.values()].sort((a, b) => a.length - b.length)) {
    for (const fold of folds) fold.ofGenre = 0;
    for (const document of genre.sort((a, b) => linkCount(b) - linkCount(a))) {
      const fold = folds.toSorted(
        (a, b) =>
          a.ofGenre - b.ofGenre || a.documents.length - b.documents.length || a.links - b.links,
      )[0]!;
      fold.documents.push(document);
      fold.links += linkCount(document);
      fold.ofGenre++;
    }
  }
  return folds.map((fold) => fold.documents);
}
