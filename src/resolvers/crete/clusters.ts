import { candidatesOf } from "../../candidates/candidates.js";
import { matchesMention } from "../../document/coreference.js";
import type { Document } from "../../document/model.js";
import { compareSpans } from "../../document/text.js";
import { groupBy } from "../../support/collections.js";
import { asPhrase, type Member, overtMember, phraseMembers, precedes } from "./members.js";
import type { Answer } from "../resolver.js";

export interface Cluster {
  /** All its overt mentions in text order, later ones too. */
  readonly overt: readonly Member[];
  /** The zeros that have joined it so far. */
  readonly zeros: Member[];
}

/**
 * Every overt chain, and every other phrase alone, in the order of their first mentions.
 *
 * An entity with one overt mention is often marked only because a zero links to it, and ids and
 * order can also follow zeros. So none of these is read.
 */
export function initialClusters(document: Document): Cluster[] {
  const chains = document.entities
    .filter(({ mentions }) => mentions.length > 1)
    .map(({ mentions }) => mentions.map((mention) => overtMember(document, mention)));
  const chained = groupBy(chains.flat(), ({ sentence }) => sentence);
  const lone = phraseMembers(document).filter(
    (phrase) => !chained.get(phrase.sentence)?.some((it) => matchesMention(document, phrase, it)),
  );
  return [...chains, ...lone.map((phrase) => [phrase])]
    .sort((a, b) => compareSpans(a[0]!, b[0]!) || compareSpans(a.at(-1)!, b.at(-1)!))
    .map((overt) => ({ overt, zeros: [] }));
}

/** The clusters that a zero is paired with: all but lone common phrases outside its window. */
export function openClusters(
  document: Document,
  clusters: readonly Cluster[],
  zeroIndex: number,
): Cluster[] {
  const candidates = candidatesOf(document, document.zeros[zeroIndex]!);
  return clusters.filter(
    ({ overt, zeros }) =>
      overt.length + zeros.length > 1 ||
      overt[0]!.kind === "name" ||
      candidates.some((candidate) => matchesMention(document, candidate, overt[0]!)),
  );
}

/** Of the members that begin before a zero, the one whose head is closest to it. */
export function closestBefore(members: readonly Member[], zero: Member): Member | undefined {
  let closest: Member | undefined;
  for (const member of members) {
    if (precedes(member, zero) && !(closest && closest.place > member.place)) closest = member;
  }
  return closest;
}

export interface ScoredCluster {
  readonly cluster: Cluster;
  readonly score: number;
}

/** Clusters as candidates: each stands as its closest earlier overt mention, or else its first. */
export function answerOf(
  zero: Member,
  scored: readonly ScoredCluster[],
  chosen: Cluster | undefined,
): Answer {
  const rows = scored
    .map((row) => {
      const { overt } = row.cluster;
      return { ...row, mention: closestBefore(overt, zero) ?? overt[0]! };
    })
    .sort((a, b) => compareSpans(a.mention, b.mention));
  return {
    candidates: rows.map(({ mention }) => asPhrase(mention)),
    scores: rows.map(({ score }) => score),
    chosen: chosen ? rows.findIndex(({ cluster }) => cluster === chosen) : null,
  };
}
