/** A corpus's labels as the tagger's targets, on the words of its plain text. */
import { phrasesOf } from "../../candidates/candidates.js";
import { AGREEMENT_FEATURES, type Agreement } from "../../document/agreement.js";
import { isFiniteVerb, nominalAgreement, verbAgreement } from "../../document/agreement.js";
import type { Document } from "../../document/model.js";
import { phraseKind } from "../../document/phrase-kind.js";
import { gapWord, headWord, predicateToken, predicateWord } from "../../document/reading.js";
import { readingOf, spanWords } from "../../document/reading.js";
import type { TextRange } from "../../document/segmentation.js";
import { range } from "../../support/collections.js";
import { TAG_NAMES, type TagName, TAGS, ZERO_ROLES, zeroRole } from "./tags.js";

/** A target that the corpus does not give, and that is not trained on. */
export const UNKNOWN = -1;

export interface Targets {
  /** By group, each word's choice. */
  readonly tags: Readonly<Record<TagName, Int8Array>>;
  /** By head, the words of its widest phrase. */
  readonly extents: ReadonlyMap<number, TextRange>;
}

/** A corpus without syntax, such as KPWr, marks only the zeros and mentions that it links. */
export function isFullyMarked({ syntax }: Document): boolean {
  return syntax !== "tags";
}

export function targetsOf(document: Document): Targets {
  const reading = readingOf(document);
  const whole = isFullyMarked(document);
  const startsAsNo: readonly TagName[] = [
    ...ZERO_ROLES,
    "head",
    ...(whole ? ["gap" as const] : []),
  ];
  const columns = TAG_NAMES.map((name) => [
    name,
    new Int8Array(reading.text.words.length).fill(startsAsNo.includes(name) ? 0 : UNKNOWN),
  ]);
  const tags: Targets["tags"] = Object.fromEntries(columns);
  const set = (word: number, name: TagName, value: unknown): void => {
    tags[name][word] = (TAGS[name] as readonly unknown[]).indexOf(value);
  };
  const hasMorphology = document.sentences.some(({ tokens }) => tokens.some(({ upos }) => upos));
  const setAgreement = (word: number, agreement: Agreement): void => {
    if (hasMorphology) for (const name of AGREEMENT_FEATURES) set(word, name, agreement[name]);
  };

  const extents = new Map<number, TextRange>();
  document.sentences.forEach(({ tokens }, sentence) => {
    tokens.forEach((token, index) => {
      const { start, end } = reading.tokenWords[sentence]![index]!;
      if (isFiniteVerb(token)) setAgreement(start, verbAgreement(tokens, index));
      if (whole || (token.upos !== "VERB" && token.upos !== "AUX")) return;
      for (const word of range(start, end)) tags.subject[word] = UNKNOWN;
    });
    const narrowestFirst = phrasesOf(document, sentence).toSorted(
      (a, b) => a.end - a.start - (b.end - b.start),
    );
    for (const phrase of narrowestFirst) {
      const head = headWord(reading, phrase);
      set(head, "head", true);
      set(head, "role", phrase.role);
      set(head, "kind", phraseKind(document, phrase));
      setAgreement(head, nominalAgreement(tokens[phrase.head]!));
      if (whole || phrase.nameType) extents.set(head, spanWords(reading, phrase));
    }
  });
  for (const zero of document.zeros) {
    const predicate = predicateWord(reading, zero);
    const { tokens } = document.sentences[zero.sentence]!;
    set(predicate, zeroRole(zero.role), true);
    setAgreement(predicate, verbAgreement(tokens, predicateToken(document, zero)));
    if (whole) set(Math.min(gapWord(reading, zero), predicate), "gap", true);
  }
  return { tags, extents };
}
