/** The features that Zhao and Ng (2007) and Chen and Ng (2016) share, as later work codes them. */
import type { Document, Phrase } from "../../document/model.js";
import { isSubject } from "../../document/relations.js";
import { memoize, range, sum } from "../../support/collections.js";
import { compareNearness } from "../choice.js";
import type { Problem } from "../resolver.js";
import { type Ancestor, aroundPhrase, aroundZero, governingVerb } from "./surroundings.js";
import type { Surroundings } from "./surroundings.js";

export interface Gap extends Problem {
  readonly around: Surroundings;
}

export interface Pair {
  readonly gap: Gap;
  readonly candidate: Phrase;
  readonly around: Surroundings;
}

export type Table<T> = Readonly<Record<string, (item: T) => number | boolean>>;

const COMMAS = new Set([",", "，", "、", "،", ";", "；", "؛"]);
const PREPOSITIONAL_LABELS = ["PP", "sp"];

const lowest = (ancestors: readonly Ancestor[], category: Ancestor["category"]): number =>
  ancestors.findLastIndex((ancestor) => ancestor.category === category);

function clauseType(ancestors: readonly Ancestor[]): string {
  const clauses = ancestors.filter(({ category }) => category === "clause");
  if (clauses.length === 0) return "other";
  // In a Penn tree the complementiser's clause wraps the one that has the verb.
  const wrapper = ancestors[lowest(ancestors, "clause") - 1];
  if (clauses.at(-1)!.subordinate || wrapper?.subordinate) return "subordinate";
  return clauses.length === 1 ? "root" : "non-root";
}

/** The tests that a zero and a candidate both get. */
function placeFeatures(who: string): Table<{ readonly around: Surroundings }> {
  const tests: Record<string, (ancestors: readonly Ancestor[]) => boolean> = {
    "under an NP": (all) => lowest(all, "nominal") >= 0,
    "under a VP": (all) => lowest(all, "verbal") >= 0,
    "under a CP": (all) => all.some(({ subordinate }) => subordinate),
    "under an NP of its clause": (all) => lowest(all, "nominal") > lowest(all, "clause"),
    "under a VP of its clause": (all) => lowest(all, "verbal") > lowest(all, "clause"),
    "in a headline": (all) => all.some(({ tags }) => tags.includes("HLN")),
  };
  for (const type of ["root", "non-root", "subordinate", "other"]) {
    tests[`clause is ${type}`] = (all) => clauseType(all) === type;
  }
  return Object.fromEntries(
    Object.entries(tests).map(([name, test]) => [
      `${who} ${name}`,
      ({ around }: { around: Surroundings }) => test(around.ancestors),
    ]),
  );
}

function neighbour({ document, zero }: Gap, step: number): boolean {
  return document.zeros[document.zeros.indexOf(zero) + step]?.sentence === zero.sentence;
}

export const ZERO_FEATURES: Table<Gap> = {
  ...placeFeatures("zero"),
  "zero is subject": ({ zero }) => zero.role === "subject",
  "zero is first": (gap) => !neighbour(gap, -1),
  "zero is last": (gap) => !neighbour(gap, 1),
};

function isAdverbial({ around: { tags, ancestors } }: Pair): boolean {
  if (tags.includes("ADV") || tags[0] === "obl") return true;
  const [above, parent] = [ancestors.at(-2), ancestors.at(-1)];
  return PREPOSITIONAL_LABELS.includes(parent?.tags[0] ?? "") && above?.category !== "other";
}

function commasBefore({ sentences }: Document, sentence: number, end?: number): number {
  return sentences[sentence]!.tokens.slice(0, end).filter(({ form }) => COMMAS.has(form)).length;
}

/** How many commas and sentence ends lie between the two. */
function segmentDistance({ gap: { document, zero }, candidate }: Pair): number {
  const whole = range(candidate.sentence, zero.sentence).map(
    (at) => commasBefore(document, at) + 1,
  );
  const skipped = commasBefore(document, candidate.sentence, candidate.end);
  return sum(whole) + commasBefore(document, zero.sentence, zero.position) - skipped;
}

const sameSentence = ({ gap, candidate }: Pair): boolean =>
  gap.zero.sentence === candidate.sentence;

export const CANDIDATE_FEATURES: Table<Pair> = {
  ...placeFeatures("candidate"),
  "candidate is subject": ({ candidate }) => isSubject(candidate),
  "candidate is object": ({ candidate }) => ["object", "indirect-object"].includes(candidate.role),
  "candidate has another role": ({ candidate }) => candidate.role === "other",
  "candidate is adverbial": isAdverbial,
  "candidate is temporal": ({ candidate, around: { tags } }) =>
    tags.includes("TMP") || tags.includes("tmod") || /date|time/i.test(candidate.nameType ?? ""),
  "candidate is a pronoun": ({ gap, candidate: { sentence, head } }) =>
    gap.document.sentences[sentence]!.tokens[head]!.upos === "PRON",
  "candidate is a name": ({ candidate }) => candidate.nameType !== undefined,
  "sentence distance": ({ gap, candidate }) => gap.zero.sentence - candidate.sentence,
  "segment distance": segmentDistance,
  "closest NP": ({ gap, candidate }) =>
    gap.candidates.every((other) => compareNearness(other, candidate) <= 0),
  adjacent: (pair) => sameSentence(pair) && pair.candidate.end === pair.gap.zero.position,
  "same role": ({ gap, candidate }) => gap.zero.role === candidate.role,
  "same governing verb": (pair) => {
    const verb = governingVerb(pair.around);
    return sameSentence(pair) && verb !== undefined && verb === governingVerb(pair.gap.around);
  },
};

/** A problem as the features read it: one pair for each candidate. */
export const pairsOf: (problem: Problem) => Pair[] = memoize((problem: Problem): Pair[] => {
  const { document, zero, candidates } = problem;
  const gap = { document, zero, candidates, around: aroundZero(document, zero) };
  return candidates.map((candidate) => ({
    gap,
    candidate,
    around: aroundPhrase(document, candidate),
  }));
});
