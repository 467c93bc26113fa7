/** What the tagger says of each word: one choice in each of these groups. */
import { sum } from "es-toolkit";
import type { Role } from "../document/model.js";
import { INNER_KINDS, PHRASE_KINDS } from "../document/morphology.js";
import type { PlainText, TextRange } from "../document/segmentation.js";
import { softmax } from "../neural/softmax.js";

const ROLES = ["other", "subject", "object", "indirect-object", "topic"] as const satisfies Role[];

/** A predicate can have a zero in each of these, as in Japanese. */
export const ZERO_ROLES = ["subject", "object", "indirect-object"] as const satisfies Role[];

const YES_OR_NO = [false, true] as const;

export const TAGS = {
  /** Whether the word is a predicate with a zero in this role. */
  subject: YES_OR_NO,
  object: YES_OR_NO,
  "indirect-object": YES_OR_NO,
  /** Whether a gap stands just before it. */
  gap: YES_OR_NO,
  /** Whether it heads a noun phrase, and that phrase's role and kind. */
  head: YES_OR_NO,
  role: ROLES,
  kind: PHRASE_KINDS,
  /** Of a head or a predicate. */
  Number: [undefined, "Sing", "Plur"],
  Gender: [undefined, "Masc", "Fem", "Neut"],
  Person: [undefined, "1", "2", "3"],
  /** Of a predicate's unsaid object. Saved models count on the order, so a new group goes last. */
  objectPerson: [undefined, "1", "2", "3"],
  objectNumber: [undefined, "Sing", "Plur"],
  /** Whether it is a mention that is no phrase. */
  inner: [undefined, ...INNER_KINDS],
} as const;

export type TagName = keyof typeof TAGS;
export type TagValue<Name extends TagName> = (typeof TAGS)[Name][number];

export const TAG_NAMES = Object.keys(TAGS) as TagName[];

export const TAG_COLUMNS: number = sum(TAG_NAMES.map((name) => TAGS[name].length));

const FIRST_COLUMNS = new Map(
  TAG_NAMES.map((name, at) => [name, sum(TAG_NAMES.slice(0, at).map((it) => TAGS[it].length))]),
);

/** Where a word's scores for one group lie in the tagger's output. */
export function tagColumns(word: number, name: TagName): [start: number, end: number] {
  const start = word * TAG_COLUMNS + FIRST_COLUMNS.get(name)!;
  return [start, start + TAGS[name].length];
}

/** A zero that is neither kind of object counts as a subject. */
export function zeroRole(role: Role): (typeof ZERO_ROLES)[number] {
  return role === "object" || role === "indirect-object" ? role : "subject";
}

export function best(scores: Float32Array, [start, end]: readonly [number, number]): number {
  let highest = start;
  for (let at = start + 1; at < end; at++) if (scores[at]! > scores[highest]!) highest = at;
  return highest - start;
}

/** What the tagger made of a text's words. */
export class Tagging {
  readonly text: PlainText;
  /** By head, the words of its phrase. */
  readonly extents: Map<number, TextRange> = new Map();
  readonly scores: Float32Array;

  constructor(text: PlainText) {
    this.text = text;
    this.scores = new Float32Array(text.words.length * TAG_COLUMNS);
  }

  tag<Name extends TagName>(word: number, name: Name): TagValue<Name> {
    return TAGS[name][best(this.scores, tagColumns(word, name))];
  }

  /** The probability of each of a group's values. */
  shares(word: number, name: TagName): number[] {
    return softmax([...this.scores.subarray(...tagColumns(word, name))]);
  }

  /** The probability of yes, in a group of yes and no. */
  probability(word: number, name: TagName): number {
    const [no] = tagColumns(word, name);
    return 1 / (1 + Math.exp(this.scores[no]! - this.scores[no + 1]!));
  }
}

export const NUMBER_TAGS = { singular: "Sing", plural: "Plur" } as const;
export const GENDER_TAGS = { masculine: "Masc", feminine: "Fem", neuter: "Neut" } as const;
