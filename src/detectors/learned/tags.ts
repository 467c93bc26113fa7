/** What the tagger says of each word: one choice in each of these groups. */
import type { Role } from "../../document/model.js";
import { PHRASE_KINDS } from "../../document/phrase-kind.js";
import { sum } from "../../support/collections.js";

export const ROLES = [
  "other",
  "subject",
  "object",
  "indirect-object",
  "topic",
] as const satisfies Role[];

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
