/** Section 4.5: zeros join clusters one by one, so each sees where the earlier ones were put. */
import type { Document } from "../../document/model.js";
import { groupBy } from "../../support/collections.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import type { Answer, Problem } from "../resolver.js";
import { answerOf, initialClusters, openClusters } from "./clusters.js";
import { FAR, tokensBetween } from "./distances.js";
import { zeroMembers } from "./members.js";
import { type Pair, pairsOf } from "./pair.js";

export interface Ranking {
  readonly score: (pair: Pair) => number;
  /** A zero stays unlinked unless some cluster scores above this. */
  readonly threshold: number;
}

/** An answer for each of a document's zeros. Equal scores go to the closest preceding mention. */
export function assignZeros(document: Document, { score, threshold }: Ranking): Answer[] {
  const clusters = initialClusters(document);
  return zeroMembers(document).map((zero, index) => {
    const open = openClusters(document, clusters, index);
    const scored = pairsOf(document, zero, open).map((pair, at) => {
      const distance = pair.preceding ? tokensBetween(document, pair.preceding, zero) : FAR;
      return { cluster: open[at]!, score: score(pair), distance };
    });
    const [best] = scored
      .filter((row) => row.score > threshold)
      .sort((a, b) => b.score - a.score || a.distance - b.distance);
    best?.cluster.zeros.push(zero);
    return answerOf(zero, scored, best?.cluster);
  });
}

/**
 * Answers problems from whole documents. Every zero takes its turn, also those that no problem asks
 * about: which zeros are asked about is a label.
 */
export async function resolveInOrder(
  problems: readonly Problem[],
  answerAll: (document: Document) => readonly Answer[],
  work: WorkOptions,
): Promise<Answer[]> {
  const documents = groupBy(problems, ({ document }) => document);
  const step = startTask("resolving", documents.size, "documents", work);
  const answers = new Map<Document, readonly Answer[]>();
  for (const document of documents.keys()) {
    answers.set(document, answerAll(document));
    await step();
  }
  return problems.map(
    ({ document, zero }) => answers.get(document)![document.zeros.indexOf(zero)]!,
  );
}
