/** What words and phrases show of themselves: agreement, word classes and kinds of name. */
import {
  languageOf,
  PERSONAL_PRONOUNS,
  rulesOfAll,
  type WordClass,
} from "../languages/languages.js";
import type { Document, Phrase, Token } from "./model.js";

export const AGREEMENT_FEATURES = ["Number", "Gender", "Person"] as const;
export type AgreementFeature = (typeof AGREEMENT_FEATURES)[number];

/** What a subject shares with its verb. A value is absent where the word does not show it. */
export type Agreement = Readonly<Partial<Record<AgreementFeature, string>>>;

const PERSON_ENDINGS = rulesOfAll("personEnding");

export function isFiniteVerb(token: Token): boolean {
  return token.features?.VerbForm === "Fin" && !PERSON_ENDINGS.some(({ is }) => is(token));
}

function numberOf({ features }: Token): string | undefined {
  // A noun without a singular takes a plural verb.
  return features?.Number === "Ptan" ? "Plur" : features?.Number;
}

/** The agreement of a phrase with this head. */
export function nominalAgreement(head: Token): Agreement {
  const { Gender, Person = "3", Poss } = head.features ?? {};
  // A possessive's number and gender are those of the thing possessed.
  return Poss ? { Person } : { Number: numberOf(head), Gender, Person };
}

/** A predicate's agreement, with what its auxiliaries and a split-off person ending add. */
export function verbAgreement(tokens: readonly Token[], verb: number): Agreement {
  const endings = PERSON_ENDINGS.flatMap(({ of }) => of(tokens, verb) ?? []);
  const auxiliaries = tokens.filter(
    ({ dependency }) => dependency?.head === verb && /^(aux|cop)\b/.test(dependency.relation),
  );
  const bearers = [...endings, ...auxiliaries, tokens[verb]!];
  const first = (read: (token: Token) => string | undefined): string | undefined =>
    bearers.map(read).find((value) => value !== undefined);
  return {
    Number: first(numberOf),
    Gender: first(({ features }) => features?.Gender),
    Person: first(({ features }) => features?.Person) ?? "3",
  };
}

/** A missing value agrees with anything. */
export function agreesIn(feature: AgreementFeature, a: Agreement, b: Agreement): boolean {
  return a[feature] === undefined || b[feature] === undefined || a[feature] === b[feature];
}

export function agrees(a: Agreement, b: Agreement): boolean {
  return AGREEMENT_FEATURES.every((feature) => agreesIn(feature, a, b));
}

const TAGGED_AS: Record<WordClass, (token: Token) => boolean> = {
  coordinator: ({ upos }) => upos === "CCONJ",
  subordinator: ({ upos }) => upos === "SCONJ",
  relative: ({ features }) => features?.PronType?.includes("Rel") ?? false,
  possessive: ({ features }) => features?.Poss === "Yes",
  reflexive: ({ features }) => features?.Reflex === "Yes",
};

export function lemmaOf(token: Token): string {
  return (token.lemma ?? token.form).toLowerCase();
}

/** Whether a token's tags, or else its language's word list, put it in a class. */
export function isWordOf(wordClass: WordClass, token: Token, language: string): boolean {
  if (TAGGED_AS[wordClass](token)) return true;
  // The tag settles words such as Spanish "que", which is a pronoun or a conjunction.
  if (TAGGED_AS.coordinator(token) || TAGGED_AS.subordinator(token)) return false;
  const list = languageOf(language).wordClasses?.[wordClass];
  return list !== undefined && (list.has(lemmaOf(token)) || list.has(token.form.toLowerCase()));
}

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

/** Words that refer but are no phrase, so that no zero links to them: "whose", "her" in "her boat". */
export const INNER_KINDS = ["relative", "possessive"] as const;
export type InnerKind = (typeof INNER_KINDS)[number];

/** Of a word that heads no phrase. "My" and "your" mostly have no antecedent, and are left out. */
export function innerKind(token: Token): InnerKind | undefined {
  if (TAGGED_AS.relative(token)) return "relative";
  return TAGGED_AS.possessive(token) && (token.features?.Person ?? "3") === "3"
    ? "possessive"
    : undefined;
}
