/** A corpus's labels as the tagger's targets. What a corpus does not annotate is never a negative. */
import { pickBy, range, uniq } from "es-toolkit";
import { phrasesOf } from "../document/candidates.js";
import { entitiesOfZero, marksOf, matchesMention } from "../document/coreference.js";
import type { Document, Entity, Phrase, Referent } from "../document/model.js";
import {
  type Agreement,
  AGREEMENT_FEATURES,
  innerKind,
  isFiniteVerb,
  nominalAgreement,
  phraseKind,
  verbAgreement,
} from "../document/morphology.js";
import { gapWord, headWord, predicateWord, readingOf, spanWords } from "../document/plain-text.js";
import type { TextRange } from "../document/segmentation.js";
import { clauseHead } from "../document/syntax.js";
import { languageOf } from "../languages/languages.js";
import { groupBy } from "../support/collections.js";
import {
  GENDER_TAGS,
  NUMBER_TAGS,
  TAG_NAMES,
  type TagName,
  TAGS,
  ZERO_ROLES,
  zeroRole,
} from "./tags.js";

/** A target that the corpus does not give, and that is not trained on. */
export const UNKNOWN = -1;

export interface Targets {
  /** By group, each word's choice. */
  readonly tags: Readonly<Record<TagName, Int8Array>>;
  /** By head, the words of its widest phrase. */
  readonly extents: ReadonlyMap<number, TextRange>;
}

const MAY_BE_PREDICATE = new Set([undefined, "VERB", "AUX", "ADJ"]);

function agreementOf({ person, number, gender }: Referent): Agreement {
  return pickBy(
    {
      Person: person?.toString(),
      Number: number && NUMBER_TAGS[number],
      Gender: gender && GENDER_TAGS[gender],
    },
    Boolean,
  );
}

/** What the zeros of a phrase's entity say of it. A quoted "I" says nothing of a noun. */
function agreementInChain(
  document: Document,
  phrase: Phrase,
  entities: readonly Entity[],
): Agreement {
  const isPronoun = phraseKind(document, phrase) === "pronoun";
  const zeros = entities
    .flatMap((entity) => entity.zeros)
    .filter((zero) => entitiesOfZero(document, zero).length === 1)
    .map((zero) => agreementOf(document.zeros[zero]!))
    .filter(({ Person }) => isPronoun || Person === "3");
  const shared = AGREEMENT_FEATURES.flatMap((name) => {
    const values = uniq(zeros.flatMap((zero) => zero[name] ?? []));
    return values.length === 1 ? [[name, values[0]]] : [];
  });
  return { ...(!isPronoun && { Person: "3" }), ...Object.fromEntries(shared) };
}

/** What a verb would agree with. A feature that is there as undefined is known not to be shown. */
function phraseAgreement(
  document: Document,
  phrase: Phrase,
  entities: readonly Entity[],
): Agreement {
  const { tokens } = document.sentences[phrase.sentence]!;
  const head = tokens[phrase.head]!;
  const inChain = agreementInChain(document, phrase, entities);
  // The head of a coordination shows only its own number and gender.
  const isJoined = tokens.slice(phrase.start, phrase.end).some(({ upos }) => upos === "CCONJ");
  if (!head.features || isJoined) return inChain;
  const own = nominalAgreement(head);
  return { ...(!phrase.nameType && own), ...inChain, ...pickBy(own, Boolean) };
}

export function targetsOf(document: Document): Targets {
  const reading = readingOf(document);
  const marks = marksOf(document);
  const { dropsObjects, genderlessVerbs } = languageOf(document.language);
  const columns = TAG_NAMES.map((name) => [
    name,
    new Int8Array(reading.text.words.length).fill(UNKNOWN),
  ]);
  const tags: Targets["tags"] = Object.fromEntries(columns);
  const set = (word: number, name: TagName, value: unknown): void => {
    tags[name][word] = (TAGS[name] as readonly unknown[]).indexOf(value);
  };
  const setAgreement = (word: number, agreement: Agreement): void => {
    for (const name of AGREEMENT_FEATURES) if (name in agreement) set(word, name, agreement[name]);
  };
  const mask = (sentence: number, token: number, names: readonly TagName[]): void => {
    const { start, end } = reading.tokenWords[sentence]![token]!;
    for (const name of names) tags[name].fill(UNKNOWN, start, end);
  };
  for (const name of ZERO_ROLES) tags[name].fill(0);
  if (marks.zeros.length > 0) tags.gap.fill(0);
  if (marks.phrases || document.syntax === "tags") tags.head.fill(0);
  const unmarked = ZERO_ROLES.filter(
    (role) => !marks.zeros.includes(role) && (role === "subject" || dropsObjects),
  );
  const mentions = groupBy(
    document.entities.flatMap((entity) => entity.mentions.map((it) => ({ ...it, entity }))),
    ({ sentence }) => sentence,
  );

  const extents = new Map<number, TextRange>();
  document.sentences.forEach(({ tokens }, sentence) => {
    tokens.forEach((token, index) => {
      const { start } = reading.tokenWords[sentence]![index]!;
      if (isFiniteVerb(token)) setAgreement(start, pickBy(verbAgreement(tokens, index), Boolean));
      if (isFiniteVerb(token) && !token.features?.Gender) set(start, "Gender", undefined);
      if (token.features) set(start, "inner", innerKind(token));
      if (MAY_BE_PREDICATE.has(token.upos)) mask(sentence, index, unmarked);
    });
    const narrowestFirst = phrasesOf(document, sentence).toSorted(
      (a, b) => a.end - a.start - (b.end - b.start),
    );
    for (const phrase of narrowestFirst) {
      const head = headWord(reading, phrase);
      const entities = (mentions.get(sentence) ?? [])
        .filter((it) => matchesMention(document, phrase, it))
        .map(({ entity }) => entity);
      set(head, "head", true);
      set(head, "inner", undefined);
      set(head, "role", phrase.role);
      // A treebank knows a name, but not whose.
      if (!phrase.nameType || document.syntax !== "dependencies")
        set(head, "kind", phraseKind(document, phrase));
      for (const name of AGREEMENT_FEATURES) tags[name][head] = UNKNOWN;
      setAgreement(head, phraseAgreement(document, phrase, entities));
      if (marks.phrases || phrase.nameType) extents.set(head, spanWords(reading, phrase));
    }
  });
  for (const { sentence, position } of document.undecided ?? []) {
    const { tokens } = document.sentences[sentence]!;
    const clause = range(0, tokens.length).filter(
      (it) => clauseHead(tokens, it) === clauseHead(tokens, position),
    );
    for (const token of clause) mask(sentence, token, [...ZERO_ROLES, "gap"]);
  }
  for (const zero of document.zeros) {
    const predicate = predicateWord(reading, zero);
    const { Person, Number } = agreementOf(zero);
    set(predicate, zeroRole(zero.role), true);
    if (marks.zeros.length > 0) set(Math.min(gapWord(reading, zero), predicate), "gap", true);
    if (zeroRole(zero.role) === "subject") {
      setAgreement(predicate, agreementOf(zero));
      if (genderlessVerbs) set(predicate, "Gender", undefined);
    } else {
      if (Person) set(predicate, "objectPerson", Person);
      if (Number) set(predicate, "objectNumber", Number);
    }
  }
  return { tags, extents };
}
