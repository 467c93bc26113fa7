/**
 * From the ranker's probabilities to one answer for each zero. A link to an earlier zero hands its
 * share on to that zero's own antecedents. Phrases that the ranker puts in one chain then pool
 * their shares, and the answer is the best phrase of the best chain.
 */
import { maxBy, sum } from "es-toolkit";
import type { Phrase, Zero } from "../document/model.js";
import type { Reading } from "../document/plain-text.js";
import { groupBy } from "../support/collections.js";
import { clashes, previousMentions } from "./chains.js";
import { type Member, membersOf } from "./members.js";
import { type EntityOptions, uses } from "./options.js";
import type { Choices, Ranking } from "./ranker.js";

export interface Link {
  /** Each phrase within reach, directly or through zeros. With `none`, the shares sum to 1. */
  readonly shares: ReadonlyMap<Member, number>;
  readonly none: number;
  /** Absent where no phrase is within reach. */
  readonly best?: {
    readonly member: Member;
    readonly share: number;
    readonly chain: () => Phrase[];
  };
}

/** A smaller share is not handed on, which keeps a long run of zeros from piling up phrases. */
const LEAST_HANDED_ON = 0.002;
/** A phrase with a smaller share cannot tip an answer, so its chain is not looked for. */
const LEAST_CHAINED = 0.03;
/** A wrong name is worse than a right noun, so a chain is named only through links this likely. */
const LEAST_NAMING = 0.7;
/** Of the share that agreement rules out, this much goes to "none", lest a faint phrase win by it. */
const RULED_OUT_TO_NONE = 0.1;
/** A chain is named from this many of its latest mentions. */
const LONGEST_CHAIN = 40;

function normalised(shares: Iterable<readonly [Member, number]>, none: number): Link {
  const all = [...shares];
  const total = none + sum(all.map(([, share]) => share)) || 1;
  return { shares: new Map(all.map(([it, share]) => [it, share / total])), none: none / total };
}

function handOn(
  zeros: readonly Member[],
  choices: readonly Choices[],
  mayLink: (zero: Member, other: Member) => boolean,
): Link[] {
  const links = new Map<Member, Link>();
  zeros.forEach((zero, at) => {
    const shares = new Map<Member, number>();
    const give = (to: Member, share: number): unknown =>
      shares.set(to, (shares.get(to) ?? 0) + share);
    let none = 0;
    for (const [member, probability] of choices[at]!) {
      const earlier = links.get(member);
      if (earlier && member.role === "subject" && !mayLink(zero, member)) continue;
      if (member.phrase) give(member, probability);
      else none += probability * (earlier?.none ?? 1);
      for (const [phrase, share] of earlier?.shares ?? []) {
        if (shares.has(phrase) || probability * share >= LEAST_HANDED_ON)
          give(phrase, probability * share);
      }
    }
    const allowed = [...shares].filter(([phrase]) => mayLink(zero, phrase));
    const lost =
      allowed.length < shares.size ? 1 - none - sum(allowed.map(([, share]) => share)) : 0;
    links.set(zero, normalised(allowed, none + lost * RULED_OUT_TO_NONE));
  });
  return [...links.values()];
}

/** One link for each of the document's zeros, in their order. */
export async function linkZeros(
  reading: Reading,
  text: Ranking,
  options: EntityOptions,
): Promise<Link[]> {
  const members = membersOf(reading);
  const zeros = members.filter(({ zero }) => zero);
  const mayLink = (anaphor: Member, other: Member): boolean =>
    !clashes(reading, anaphor, other, options);
  const links = handOn(zeros, await text.choicesOf(reading, zeros), mayLink);
  const likely = links.flatMap(({ shares, none }) =>
    [...shares.keys()].filter((member) => shares.get(member)! >= LEAST_CHAINED * (1 - none)),
  );
  const previous = await previousMentions(reading, text, uses(options, "chains") ? likely : []);
  const firsts = new Map<Member, Member>();
  // By where they start, since a phrase may link to one that holds it.
  for (const member of members.toSorted((a, b) => a.start - b.start || b.index - a.index)) {
    const link = previous.get(member);
    firsts.set(member, link ? firsts.get(link.earlier)! : member);
  }
  const chainFrom = (member: Member, room = LONGEST_CHAIN): Phrase[] => {
    const link = room > 1 ? previous.get(member) : undefined;
    const follows =
      link &&
      mayLink(member, link.earlier) &&
      (member.kind === "pronoun" || link.probability >= LEAST_NAMING);
    return [member.phrase!, ...(follows ? chainFrom(link.earlier, room - 1) : [])];
  };

  const decided = (link: Link): Link => {
    const chains = [...groupBy(link.shares, ([member]) => firsts.get(member)).values()];
    const shareOf = (chain: [Member, number][]): number => sum(chain.map(([, share]) => share));
    const top = maxBy(chains, shareOf);
    const member = top && maxBy(top, ([, share]) => share)![0];
    return {
      ...link,
      best: member && { member, share: shareOf(top), chain: () => chainFrom(member) },
    };
  };

  const byZero = new Map<Zero, Link>();
  const all = zeros.map((member, at) => ({ member, link: decided(links[at]!) }));
  // One predicate's subject and object are two things, so the surer zero chooses first.
  for (const sisters of groupBy(all, ({ member }) => member.head).values()) {
    const taken = new Set<Member | undefined>();
    sisters.sort((a, b) => (b.link.best?.share ?? 0) - (a.link.best?.share ?? 0));
    for (const { member, link } of sisters) {
      const free = [...link.shares].filter(([phrase]) => !taken.has(firsts.get(phrase)));
      const own = taken.size > 0 && free.length > 0 ? decided(normalised(free, link.none)) : link;
      if (own.best && own.best.share > own.none) taken.add(firsts.get(own.best.member));
      byZero.set(member.zero!, own);
    }
  }
  return reading.document.zeros.map((zero) => byZero.get(zero)!);
}
