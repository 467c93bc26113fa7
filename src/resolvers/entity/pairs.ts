/** Which earlier members an anaphor may link to, and what lies between the two. */
import { windowStart } from "../../candidates/candidates.js";
import { agrees } from "../../document/agreement.js";
import { isSubject } from "../../document/relations.js";
import type { Reading } from "../../document/reading.js";
import { type Member, membersOf, type Namesakes } from "./members.js";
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
  /** Whether none of the antecedent's namesakes does. */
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
  /** Members looked at in all. */
  members: 240,
  /** A text's opening names what it is about, however far back. */
  opening: 3,
};

/** The pairs of an anaphor, nearest first. An overt anaphor links to overt phrases alone. */
export function pairsOf(reading: Reading, anaphor: Member, options: EntityOptions): Pair[] {
  const members = membersOf(reading);
  const firstSentence = uses(options, "reach")
    ? 0
    : windowStart(reading.document, anaphor.sentence);
  const takesZeros = anaphor.zero !== undefined && uses(options, "zero-links");
  const pairs: Pair[] = [];
  const seen = new Set<Namesakes>();
  let [phrases, subjects, agreeingSubjects, zeros, salient] = [0, 0, 0, 0, 0];
  const add = (antecedent: Member): void => {
    const isLatest = !seen.has(antecedent.namesakes);
    pairs.push({ anaphor, antecedent, phrases, subjects, agreeingSubjects, zeros, isLatest });
  };
  const isWanted = (member: Member): boolean => {
    if (member.zero) return takesZeros && zeros < REACH.zeros;
    if (phrases < REACH.nearest || member.index < REACH.opening || !uses(options, "reach"))
      return true;
    const stands = isSubject(member) || (member.kind !== "noun" && member.kind !== "pronoun");
    return stands && !seen.has(member.namesakes) && salient++ < REACH.salient;
  };

  if (uses(options, "no-antecedent") || anaphor.phrase) add(anaphor);
  for (let index = anaphor.index - 1; index >= 0; index--) {
    if (anaphor.index - index > REACH.members) index = Math.min(index, REACH.opening - 1);
    const member = members[index]!;
    if (member.sentence < firstSentence) break;
    if (anaphor.phrase && member.end > anaphor.start) continue;
    if (isWanted(member)) add(member);
    seen.add(member.namesakes);
    if (member.zero) zeros++;
    else phrases++;
    if (member.zero || !isSubject(member)) continue;
    subjects++;
    if (agrees(member.agreement, anaphor.agreement)) agreeingSubjects++;
  }
  return pairs;
}
