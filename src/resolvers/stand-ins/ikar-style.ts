/**
 * A stand-in for Ikar (Broda, Burdka and Maziarz 2012), and not that program: an entity-mention
 * clusterer. Only a name can found an entity. Each mention in turn is compared with whole entities.
 */
import type { Document } from "../../document/model.js";
import type { FeatureTable, Labelled } from "../../learning/feature-forest.js";
import { Random } from "../../support/random.js";
import { type Member, phraseMembers } from "../crete/members.js";
import type { ResolverContext } from "../resolver.js";
import {
  type Clusterer,
  entityByMember,
  likeliestIndex,
  STAND_IN,
  trainJudge,
} from "./clusterer.js";
import { MENTION_PAIR_FEATURES, type MentionPair, mayCorefer } from "./mention-pairs.js";

/** A mention paired with each member of an entity, in text order. */
type Comparison = readonly MentionPair[];

/** Over an entity: the greatest of a number, the least of a distance, the first of a category. */
const FEATURES: FeatureTable<Comparison> = {
  ...Object.fromEntries(
    Object.entries(MENTION_PAIR_FEATURES).map(([name, read]) => [
      name,
      (pairs: Comparison) => {
        const values = pairs.map(read);
        if (typeof values[0] === "string") return values[0];
        return name.startsWith("distance") ? values.at(-1) : Math.max(...values.map(Number));
      },
    ]),
  ),
  size: (pairs) => pairs.length,
};

/** Builds entities in text order. `choose` gives the index of the comparison to accept, or -1. */
function grow(document: Document, choose: (comparisons: Comparison[]) => number): Member[][] {
  const entities: Member[][] = [];
  for (const later of phraseMembers(document)) {
    const open = entities
      .map((entity) => ({ entity, pairs: entity.map((earlier) => ({ document, earlier, later })) }))
      .filter(({ pairs }) => pairs.some(mayCorefer));
    const chosen = open[choose(open.map(({ pairs }) => pairs))];
    if (chosen) chosen.entity.push(later);
    else if (later.kind === "name") entities.push([later]);
  }
  return entities;
}

function examplesOf(document: Document, random: Random): Labelled<Comparison>[] {
  const gold = entityByMember(document);
  const isRight = ([first]: Comparison): boolean =>
    gold.has(first!.later) && gold.get(first!.later) === gold.get(first!.earlier);
  const examples: Labelled<Comparison>[] = [];
  grow(document, (comparisons) => {
    const wrong = random.shuffled(comparisons.filter((pairs) => !isRight(pairs)));
    const drawn = wrong.slice(0, STAND_IN.negatives);
    for (const item of [...comparisons.filter(isRight), ...drawn]) {
      examples.push({ item, positive: isRight(item) });
    }
    return comparisons.findIndex(isRight);
  });
  return examples;
}

export async function trainIkarStyle(
  documents: readonly Document[],
  context: ResolverContext,
): Promise<Clusterer> {
  const random = new Random(context.seed);
  const examples = documents.flatMap((document) => examplesOf(document, random));
  const judge = await trainJudge(FEATURES, examples, context);
  return (document) =>
    grow(document, (comparisons) => likeliestIndex(comparisons.map(judge))).filter(
      (entity) => entity.length > 1,
    );
}
