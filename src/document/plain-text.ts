/** A corpus's document as the text that a user would have typed, and the way between the two. */
import { UNSPACED_LETTER } from "../languages/script.js";
import { memoize } from "../support/collections.js";
import type { Document, Mention, TokenPlace, Zero, Phrase } from "./model.js";
import type { InnerKind } from "./morphology.js";
import { overlap, type PlainText, segmentText, type TextRange } from "./segmentation.js";
import { tokenText } from "./text.js";

/** A document laid over the words of a plain text, which are what the encoder gives vectors for. */
export interface Reading {
  readonly document: Document;
  readonly text: PlainText;
  /** By sentence, the words that each token overlaps: at least one. */
  readonly tokenWords: readonly (readonly TextRange[])[];
  /** For each word, the first token that overlaps it. */
  readonly wordTokens: readonly TokenPlace[];
  /** Where the tagger made the document: for each of its zeros, the probability that it is one. */
  readonly confidence?: readonly number[];
  /** Where the tagger made the document: its relative and possessive words, as phrases of one word. */
  readonly inner?: ReadonlyMap<Phrase, InnerKind>;
}

const SPACED_END = /[.!?…؟]["'»”’)]*$/u;
const UNSPACED_END = /[。！？][」』”’）]*$/u;

/** What follows a sentence: a space, nothing, or after a headline a new line. */
function separatorAfter(sentence: string): string {
  if (UNSPACED_END.test(sentence)) return "";
  return SPACED_END.test(sentence) ? " " : "\n";
}

function detokenise(sentences: Document["sentences"]): {
  text: string;
  tokenRanges: TextRange[][];
} {
  let text = "";
  const tokenRanges = sentences.map(({ tokens }) => {
    let sentence = "";
    const ranges: TextRange[] = [];
    while (ranges.length < tokens.length) {
      const token = tokens[ranges.length]!;
      const { form, words } = token.multiword ?? { form: tokenText(token), words: 1 };
      const start = text.length + sentence.length;
      sentence += form;
      const end = text.length + sentence.length;
      // `de` and `el` each stand for the whole of `del`.
      for (let word = 0; word < words; word++) ranges.push({ start, end });
      if (ranges.length < tokens.length && tokens[ranges.length - 1]!.spaceAfter) sentence += " ";
    }
    text += sentence + separatorAfter(sentence);
    return ranges;
  });
  return { text, tokenRanges };
}

const layOut = memoize((sentences: Document["sentences"]): Omit<Reading, "document"> => {
  const { text, tokenRanges } = detokenise(sentences);
  const segmented = segmentText(text);
  const { words } = segmented;
  let start = 0;
  const wordsOf = (token: TextRange): TextRange => {
    while (start < words.length - 1 && words[start]!.end <= token.start) start++;
    let end = start + 1;
    while (end < words.length && overlap(words[end]!, token)) end++;
    return { start, end };
  };
  const tokenWords = tokenRanges.map((own) => own.map(wordsOf));
  const wordTokens: TokenPlace[] = [];
  tokenWords.forEach((own, sentence) =>
    own.forEach(({ end }, position) => {
      while (wordTokens.length < end) wordTokens.push({ sentence, position });
    }),
  );
  return { text: segmented, tokenWords, wordTokens };
});

/** It has no gap, no underscore, and no word or sentence break but what the text itself shows. */
export function plainTextOf({ sentences }: Document): PlainText {
  return layOut(sentences).text;
}

export const readingOf: (document: Document) => Reading = memoize((document: Document) => ({
  document,
  ...layOut(document.sentences),
}));

/** Of a head that is several words, the first; in Chinese and Japanese, the last. */
export function headWord({ document, tokenWords }: Reading, span: Mention): number {
  const { start, end } = tokenWords[span.sentence]![span.head]!;
  const token = document.sentences[span.sentence]!.tokens[span.head]!;
  return tokenText(token).search(UNSPACED_LETTER) === 0 ? end - 1 : start;
}

export function spanWords({ tokenWords }: Reading, span: Mention): TextRange {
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

export function wordText({ text, words }: PlainText, word: number): string {
  return text.slice(words[word]!.start, words[word]!.end);
}
