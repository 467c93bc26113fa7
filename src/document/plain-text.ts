/** A corpus's document as the text that a user would have typed, and the way between the two. */
import { memoize } from "../support/collections.js";
import type { Document } from "./model.js";
import { overlap, type SegmentedText, segmentText, type TextRange } from "./segmentation.js";
import { tokenText } from "./text.js";

export interface TokenPlace {
  readonly sentence: number;
  readonly position: number;
}

export interface PlainText extends SegmentedText {
  /** By sentence, each token's characters. */
  readonly tokenRanges: readonly (readonly TextRange[])[];
  /** By sentence, the words that each token overlaps: at least one. */
  readonly tokenWords: readonly (readonly TextRange[])[];
  /** For each word, the first token that overlaps it. */
  readonly wordTokens: readonly TokenPlace[];
}

const SPACED_END = /[.!?…؟]["'»”’)]*$/u;
const UNSPACED_END = /[。！？][」』”’）]*$/u;

/** What follows a sentence: a space, nothing, or after a headline a new line. */
function separatorAfter(sentence: string): string {
  if (UNSPACED_END.test(sentence)) return "";
  return SPACED_END.test(sentence) ? " " : "\n";
}

function detokenise(sentences: Document["sentences"]): Pick<PlainText, "text" | "tokenRanges"> {
  let text = "";
  const tokenRanges = sentences.map(({ tokens }) => {
    let sentence = "";
    const ranges = tokens.map((token, index) => {
      const start = text.length + sentence.length;
      sentence += tokenText(token);
      const end = text.length + sentence.length;
      if (token.spaceAfter && index < tokens.length - 1) sentence += " ";
      return { start, end };
    });
    text += sentence + separatorAfter(sentence);
    return ranges;
  });
  return { text, tokenRanges };
}

const plainTextOfSentences = memoize((sentences: Document["sentences"]): PlainText => {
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
  return { ...segmented, tokenRanges, tokenWords, wordTokens };
});

/** It has no gap, no underscore, and no word or sentence break but what the text itself shows. */
export function plainTextOf({ sentences }: Document): PlainText {
  return plainTextOfSentences(sentences);
}
