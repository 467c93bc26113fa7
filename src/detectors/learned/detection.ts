/** A tagging as a document with phrases and zeros, which any resolver can take. */
import { AGREEMENT_FEATURES } from "../../document/agreement.js";
import type { Phrase, Sentence, Token, Zero } from "../../document/model.js";
import { type Reading, wordText } from "../../document/reading.js";
import type { TextRange } from "../../document/segmentation.js";
import { languageOfScript } from "../../languages/script.js";
import { range } from "../../support/collections.js";
import type { Tagging } from "./tagger.js";
import { ZERO_ROLES } from "./tags.js";

/** Its tokens are the text's words. */
export interface Detection extends Reading {
  /** For each of the document's zeros, the tagger's probability that it is one. */
  readonly confidence: readonly number[];
}

/** How far before its predicate a gap may stand, past a negation, clitics or adverbials. */
const GAP_REACH = 10;

const WORDLIKE = /[\p{L}\p{N}]/u;

function tokenOf(tagging: Tagging, word: number, isPredicate: boolean): Token {
  const { words } = tagging.text;
  const form = wordText(tagging.text, word);
  const token = { form, spaceAfter: words[word + 1]?.start !== words[word]!.end };
  if (!isPredicate && !tagging.extents.has(word)) return token;
  const features = AGREEMENT_FEATURES.flatMap((name) => {
    const value = tagging.tag(word, name);
    return value ? [[name, value]] : [];
  });
  const nominal = tagging.tag(word, "kind") === "pronoun" ? "PRON" : "NOUN";
  return { ...token, upos: isPredicate ? "VERB" : nominal, features: Object.fromEntries(features) };
}

function phrasesIn(tagging: Tagging, { start, end }: TextRange, sentence: number): Phrase[] {
  return range(start, end).flatMap((head): Phrase[] => {
    const extent = tagging.extents.get(head);
    if (!extent || !WORDLIKE.test(wordText(tagging.text, head))) return [];
    const kind = tagging.tag(head, "kind");
    const span = { sentence, start: extent.start - start, end: extent.end - start };
    const name = kind !== "noun" && kind !== "pronoun" && { nameType: kind };
    return [{ ...span, head: head - start, role: tagging.tag(head, "role"), ...name }];
  });
}

function zerosIn(
  tagging: Tagging,
  { start, end }: TextRange,
  sentence: number,
  threshold: number,
): { zero: Zero; confidence: number }[] {
  const gapScore = (word: number): number => tagging.probability(word, "gap");
  let earliest = start;
  return range(start, end).flatMap((word) => {
    const roles = ZERO_ROLES.filter((role) => tagging.probability(word, role) > threshold);
    if (roles.length === 0 || !WORDLIKE.test(wordText(tagging.text, word))) return [];
    const places = range(Math.max(earliest, word - GAP_REACH), word + 1);
    const gap = places.reduce((a, b) => (gapScore(b) >= gapScore(a) ? b : a));
    earliest = word + 1;
    const place = { sentence, position: gap - start, predicate: word - start };
    return roles.map((role) => ({
      zero: { ...place, marking: "empty-node" as const, role },
      confidence: tagging.probability(word, role),
    }));
  });
}

/** A predicate has a zero where the tagger's probability is above `threshold`. */
export function detectionOf(tagging: Tagging, threshold: number): Detection {
  const { text } = tagging;
  const found = text.sentences.map((words, index) => zerosIn(tagging, words, index, threshold));
  const sentences = text.sentences.map((words, index): Sentence => {
    const predicates = new Set(found[index]!.map(({ zero }) => words.start + zero.predicate!));
    return {
      tokens: range(words.start, words.end).map((at) => tokenOf(tagging, at, predicates.has(at))),
      phrases: phrasesIn(tagging, words, index),
    };
  });
  const zeros = found.flat().map(({ zero }) => zero);
  const language = languageOfScript(text.text) ?? "und";
  return {
    document: {
      id: "text",
      language,
      genre: "unknown",
      syntax: "phrases",
      sentences,
      zeros,
      entities: [],
    },
    text,
    tokenWords: text.sentences.map((words) =>
      range(words.start, words.end).map((start) => ({ start, end: start + 1 })),
    ),
    confidence: found.flat().map(({ confidence }) => confidence),
  };
}
