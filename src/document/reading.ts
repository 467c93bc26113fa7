/** A document laid over the words of its plain text, which are what the encoder gives vectors for. */
import { UNSPACED_LETTER } from "../languages/script.js";
import { memoize } from "../support/collections.js";
import type { Document, HeadedSpan, Zero } from "./model.js";
import { plainTextOf } from "./plain-text.js";
import type { SegmentedText, TextRange } from "./segmentation.js";
import { tokenText } from "./text.js";

export interface Reading {
  readonly document: Document;
  readonly text: SegmentedText;
  /** By sentence, the words that each token overlaps. */
  readonly tokenWords: readonly (readonly TextRange[])[];
}

export const readingOf: (document: Document) => Reading = memoize((document: Document) => {
  const text = plainTextOf(document);
  return { document, text, tokenWords: text.tokenWords };
});

/** Of a head that is several words, the first; in Chinese and Japanese, the last. */
export function headWord({ document, tokenWords }: Reading, span: HeadedSpan): number {
  const { start, end } = tokenWords[span.sentence]![span.head]!;
  const token = document.sentences[span.sentence]!.tokens[span.head]!;
  return tokenText(token).search(UNSPACED_LETTER) === 0 ? end - 1 : start;
}

export function spanWords({ tokenWords }: Reading, span: HeadedSpan): TextRange {
  const own = tokenWords[span.sentence]!;
  return { start: own[span.start]!.start, end: own[span.end - 1]!.end };
}

/** Where a corpus names no predicate, the token after the gap stands in. */
export function predicateToken({ sentences }: Document, zero: Zero): number {
  return zero.predicate ?? Math.min(zero.position, sentences[zero.sentence]!.tokens.length - 1);
}

export function predicateWord({ document, tokenWords }: Reading, zero: Zero): number {
  return tokenWords[zero.sentence]![predicateToken(document, zero)]!.start;
}

/** The word after the gap, or the sentence's last. */
export function gapWord({ tokenWords }: Reading, zero: Zero): number {
  const own = tokenWords[zero.sentence]!;
  return (own[zero.position] ?? own.at(-1)!).start;
}

export function wordText({ text, words }: SegmentedText, word: number): string {
  return text.slice(words[word]!.start, words[word]!.end);
}
