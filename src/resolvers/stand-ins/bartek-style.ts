/**
 * A stand-in for Bartek (Kopeć and Ogrodniczuk 2012), and not that program: a mention-pair
 * classifier. Each mention, overt or zero, links to its likeliest earlier one, knowing no cluster.
 */
import type { Document } from "../../document/model.js";
import { compareSpans } from "../../document/text.js";
import type { Labelled } from "../../learning/feature-forest.js";
import { groupBy } from "../../support/collections.js";
import { Random } from "../../support/random.js";
import { resolveInOrder } from "../crete/assignment.js";
import { asPhrase, type Member, phraseMembers, precedes, zeroMembers } from "../crete/members.js";
import type { Answer, Model, ResolverContext } from "../resolver.js";
import {
  type Clusterer,
  entityByMember,
  likeliestIndex,
  STAND_IN,
  trainJudge,
} from "./clusterer.js";
import { MENTION_PAIR_FEATURES, type MentionPair, mayCorefer } from "./mention-pairs.js";

/** How run records describe its zero links. They come with its clusters, so it is no Resolver. */
export const BARTEK_STYLE = {
  name: "bartek-style",
  version: STAND_IN.version,
  scoreKind: "probability",
  learns: true,
  options: {},
  changed: [],
} as const;

type Judge = (pair: MentionPair) => number;

function pairsWith(document: Document, later: Member, earlier: readonly Member[]): MentionPair[] {
  return earlier.map((each) => ({ document, earlier: each, later })).filter(mayCorefer);
}

/** For each phrase, its pairs with earlier phrases. */
function overtPairs(document: Document): MentionPair[][] {
  return phraseMembers(document).map((later, at, all) =>
    pairsWith(document, later, all.slice(0, at)),
  );
}

/** For each zero, its pairs with earlier phrases and zeros. */
function zeroPairs(document: Document): MentionPair[][] {
  return zeroMembers(document).map((zero, at, zeros) => {
    const phrases = phraseMembers(document).filter((phrase) => precedes(phrase, zero));
    return pairsWith(document, zero, [...phrases, ...zeros.slice(0, at)].sort(compareSpans));
  });
}

function examplesOf(document: Document, random: Random): Labelled<MentionPair>[] {
  const gold = entityByMember(document);
  const isRight = ({ earlier, later }: MentionPair): boolean =>
    gold.has(later) && gold.get(later) === gold.get(earlier);
  return [...overtPairs(document), ...zeroPairs(document)].flatMap((pairs) => {
    const wrong = random.shuffled(pairs.filter((pair) => !isRight(pair)));
    const drawn = wrong.slice(0, STAND_IN.negatives);
    return [...pairs.filter(isRight), ...drawn].map((item) => ({ item, positive: isRight(item) }));
  });
}

function cluster(document: Document, judge: Judge): Member[][] {
  const firsts = new Map<Member, Member>();
  for (const pairs of overtPairs(document)) {
    const link = pairs[likeliestIndex(pairs.map(judge))];
    if (link) firsts.set(link.later, firsts.get(link.earlier) ?? link.earlier);
  }
  const chains = groupBy(phraseMembers(document), (member) => firsts.get(member) ?? member);
  return [...chains.values()].filter((chain) => chain.length > 1);
}

/** An earlier zero stands as the overt mention that its own links lead to. */
function linkZeros(document: Document, judge: Judge): Answer[] {
  const antecedents = new Map<Member, Member | undefined>();
  const overt = (member: Member): Member | undefined =>
    member.kind === "zero" ? antecedents.get(member) : member;
  return zeroPairs(document).map((pairs, index) => {
    const probabilities = pairs.map(judge);
    const link = pairs[likeliestIndex(probabilities)];
    const antecedent = link && overt(link.earlier);
    antecedents.set(zeroMembers(document)[index]!, antecedent);
    const scores = new Map<Member, number>();
    pairs.forEach(({ earlier }, at) => {
      const mention = overt(earlier);
      if (mention) scores.set(mention, Math.max(scores.get(mention) ?? 0, probabilities[at]!));
    });
    const mentions = [...scores.keys()].sort(compareSpans);
    return {
      candidates: mentions.map(asPhrase),
      scores: mentions.map((mention) => scores.get(mention)!),
      chosen: antecedent ? mentions.indexOf(antecedent) : null,
    };
  });
}

/** One classifier gives both the chains of overt mentions and the links of zeros. */
export async function trainBartekStyle(
  documents: readonly Document[],
  context: ResolverContext,
): Promise<{ clusterer: Clusterer; zeroLinks: Model }> {
  const random = new Random(context.seed);
  const examples = documents.flatMap((document) => examplesOf(document, random));
  const judge = await trainJudge(MENTION_PAIR_FEATURES, examples, context);
  return {
    clusterer: (document) => cluster(document, judge),
    zeroLinks: {
      backend: "forest",
      resolve: (problems, work) => resolveInOrder(problems, (it) => linkZeros(it, judge), work),
    },
  };
}
