import { entitiesOfZero, matchesMention } from "../../document/coreference.js";
import type { Document, Entity } from "../../document/model.js";
import { FeatureForest, type FeatureTable, type Labelled } from "../../learning/feature-forest.js";
import { groupBy } from "../../support/collections.js";
import { type Member, phraseMembers, zeroMembers } from "../crete/members.js";
import type { ResolverContext } from "../resolver.js";

/** Groups the overt mentions of a document that has no entities. Chains have two or more. */
export type Clusterer = (document: Document) => Member[][];

/** Part of the identity of every run on these clusters. */
export const STAND_IN = { version: "1", trees: 50, featuresPerSplit: 6, negatives: 5 } as const;

/** For training: the entity of each phrase and zero that has one. */
export function entityByMember(document: Document): Map<Member, Entity> {
  const entities = new Map<Member, Entity>();
  const phrases = groupBy(phraseMembers(document), ({ sentence }) => sentence);
  for (const entity of document.entities) {
    for (const mention of entity.mentions) {
      const phrase = phrases
        .get(mention.sentence)
        ?.find((it) => matchesMention(document, it, mention));
      if (phrase) entities.set(phrase, entity);
    }
  }
  zeroMembers(document).forEach((zero, index) => {
    const [entity] = entitiesOfZero(document, index);
    if (entity) entities.set(zero, entity);
  });
  return entities;
}

/** A probability for any item. With nothing to learn from, nothing is linked. */
export async function trainJudge<T>(
  features: FeatureTable<T>,
  examples: readonly Labelled<T>[],
  context: ResolverContext,
): Promise<(item: T) => number> {
  if (examples.length === 0) return () => 0;
  const forest = await FeatureForest.train(features, examples, { ...context, ...STAND_IN });
  return (item) => forest.probability(item);
}

/** The index of the highest probability if it is above a half, the last of equals; else -1. */
export function likeliestIndex(probabilities: readonly number[]): number {
  const highest = probabilities.reduce((a, b) => Math.max(a, b), 0);
  return highest > 0.5 ? probabilities.lastIndexOf(highest) : -1;
}
