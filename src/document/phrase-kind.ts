import { PERSONAL_PRONOUNS } from "../languages/pronouns.js";
import type { Document, Phrase } from "./model.js";

export const PHRASE_KINDS = [
  "noun",
  "pronoun",
  "person",
  "organization",
  "location",
  "name",
] as const;
export type PhraseKind = (typeof PHRASE_KINDS)[number];

/** Corpora name the same classes differently: `person`, `PERSON`, `person_nam`, `city_nam`. */
const NAME_CLASSES: readonly (readonly [PhraseKind, RegExp])[] = [
  ["person", /^(nam_liv_)?per/i],
  ["organization", /org|company|institution|band/i],
  ["location", /loc|gpe|city|country|admin/i],
];

export function phraseKind({ sentences }: Document, phrase: Phrase): PhraseKind {
  const { nameType } = phrase;
  if (nameType) return NAME_CLASSES.find(([, pattern]) => pattern.test(nameType))?.[0] ?? "name";
  const { upos, form } = sentences[phrase.sentence]!.tokens[phrase.head]!;
  return (upos ? upos === "PRON" : PERSONAL_PRONOUNS.has(form.toLowerCase())) ? "pronoun" : "noun";
}
