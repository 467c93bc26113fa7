/** Which members an anaphor may link to, and what lies between the two. */
import { windowStart } from "../document/candidates.js";
import { agrees } from "../document/morphology.js";
import type { Reading } from "../document/plain-text.js";
import { isSubject } from "../document/syntax.js";
import { isInner, type Member, membersOf, type StringMatches } from "./members.js";
import { type EntityOptions, uses } from "./options.js";

export interface Pair {
  readonly anaphor: Member;
  /** The anaphor itself stands for "no antecedent". */
  readonly antecedent: Member;
  /** How many of each lie between the two. */
  readonly phrases: number;
  readonly subjects: number;
  readonly agreeingSubjects: number;
  readonly zeros: number;
  /** Whether none of the antecedent's string matches does. */
  readonly isLatest: boolean;
  /** Whether it is judged by its words alone. */
  readonly isBare?: boolean;
}

/** Fixed numbers, so that a text's time grows with its length and no faster. */
const REACH = {
  /** Any phrase this near; beyond, only subjects, topics and names, and so many of those. */
  nearest: 32,
  salient: 12,
  zeros: 10,
  /** An overt phrase looks at more of those, and at what is mentioned twice too. */
  overt: 24,
  /** A relative pronoun looks at so many phrases, and no further. */
  relative: 5,
  /** Members looked at in all. */
  members: 240,
  /** A text's opening names what it is about, however far back. */
  opening: 3,
  /** An overt phrase also looks at so many that are spelt like it, however far back. */
  matches: 3,
};

export function holdsHead({ spelling }: Member, { headSpelling }: Member): boolean {
  // The first test spares nearly every pair the two new strings.
  return spelling.includes(headSpelling) && ` ${spelling} `.includes(` ${headSpelling} `);
}

/** The phrases around an overt anaphor, such as the one that it is in apposition to. They end later. */
function holdersOf(members: readonly Member[], anaphor: Member): Member[] {
  const holders: Member[] = [];
  for (let index = anaphor.index + 1; members[index]?.sentence === anaphor.sentence; index++) {
    const member = members[index]!;
    if (member.phrase && member.start <= anaphor.start) holders.push(member);
  }
  return holders;
}

/** The pairs of an anaphor, nearest first. Only a zero or a possessive links to a zero. */
export function pairsOf(reading: Reading, anaphor: Member, options: EntityOptions): Pair[] {
  const members = membersOf(reading);
  const firstSentence = uses(options, "reach")
    ? 0
    : windowStart(reading.document, anaphor.sentence);
  const takesZeros =
    (anaphor.zero !== undefined || anaphor.kind === "possessive") && uses(options, "zero-links");
  const isWide = anaphor.phrase !== undefined && !isInner(anaphor) && uses(options, "wide-reach");
  const pairs: Pair[] = [];
  const seen = new Set<StringMatches>();
  let [phrases, subjects, agreeingSubjects, zeros, salient] = [0, 0, 0, 0, 0];
  const add = (antecedent: Member): void => {
    const isLatest = !seen.has(antecedent.matches);
    pairs.push({ anaphor, antecedent, phrases, subjects, agreeingSubjects, zeros, isLatest });
  };
  const isWanted = (member: Member): boolean => {
    if (member.zero) return takesZeros && zeros < REACH.zeros;
    if (phrases < REACH.nearest || member.index < REACH.opening || !uses(options, "reach"))
      return true;
    const stands = isSubject(member) || (member.kind !== "noun" && member.kind !== "pronoun");
    if (seen.has(member.matches)) return false;
    if (!isWide) return stands && salient++ < REACH.salient;
    if (anaphor.kind !== "pronoun" && holdsHead(member, anaphor)) return true;
    return (stands || member.matches.count > 1) && salient++ < REACH.overt;
  };

  if (uses(options, "no-antecedent") || anaphor.phrase) add(anaphor);
  if (anaphor.phrase && uses(options, "inner-mentions")) holdersOf(members, anaphor).forEach(add);
  for (let index = anaphor.index - 1; index >= 0; index--) {
    if (anaphor.index - index > REACH.members) index = Math.min(index, REACH.opening - 1);
    const member = members[index]!;
    if (member.sentence < firstSentence) break;
    if (anaphor.kind === "relative" && phrases === REACH.relative) break;
    if (isInner(member) || (anaphor.phrase && member.end > anaphor.start)) continue;
    if (isWanted(member)) add(member);
    seen.add(member.matches);
    if (member.zero) zeros++;
    else phrases++;
    if (member.zero || !isSubject(member)) continue;
    subjects++;
    if (agrees(member.agreement, anaphor.agreement)) agreeingSubjects++;
  }
  let match = uses(options, "far-matches") && !isInner(anaphor) ? anaphor.lastMatch : undefined;
  for (let taken = 0; match && taken < REACH.matches; taken++, match = match.lastMatch) {
    const isNew = !isInner(match) && pairs.every(({ antecedent }) => antecedent !== match);
    if (isNew && match.end <= anaphor.start) add(match);
  }
  return pairs;
}
