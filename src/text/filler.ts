/** The words that stand in for a zero: its chain's name, or else its fullest noun phrase. */
import { phrasesOf } from "../candidates/candidates.js";
import type { Phrase } from "../document/model.js";
import { phraseKind } from "../document/phrase-kind.js";
import { headWord, type Reading, spanWords, wordText } from "../document/reading.js";
import type { TextRange } from "../document/segmentation.js";
import { arabicPrefixLength } from "../languages/arabic.js";
import { isRelativePronoun } from "../languages/pronouns.js";

export interface Filler {
  readonly phrase: Phrase;
  /** Characters of the text. */
  readonly range: TextRange;
  readonly isPronoun: boolean;
}

const BREAK = /^[,;:.!?()[\]—–，、；：。！？（）،؛؟]$/u;

/** A phrase without what follows a comma, a bracket or a relative pronoun. */
function coreOf(reading: Reading, phrase: Phrase): TextRange {
  const { text } = reading;
  const whole = spanWords(reading, phrase);
  const head = headWord(reading, phrase);
  const isInitial = (word: number): boolean => /^\p{Lu}$/u.test(wordText(text, word));
  const stops = (word: number): boolean =>
    (BREAK.test(wordText(text, word)) && !isInitial(word - 1)) ||
    isRelativePronoun(wordText(text, word));
  let [start, end] = [head, head + 1];
  while (start > whole.start && !BREAK.test(wordText(text, start - 1))) start--;
  while (end < whole.end && !stops(end)) end++;
  const first = text.words[start]!.start + arabicPrefixLength(wordText(text, start));
  return { start: first, end: text.words[end - 1]!.end };
}

/** The person named just after a phrase's first comma, as in "la ministra, Ana Paz,". */
function nameInApposition(reading: Reading, phrase: Phrase): Phrase | undefined {
  const { document } = reading;
  const { tokens } = document.sentences[phrase.sentence]!;
  const comma = tokens.findIndex(
    ({ form }, at) => at > phrase.head && at < phrase.end && form === ",",
  );
  const isName = ({ head }: Phrase): boolean => /^\p{Lu}/u.test(tokens[head]!.form);
  if (comma < 0 || isName(phrase)) return undefined;
  return phrasesOf(document, phrase.sentence).find(
    (it) => it.start === comma + 1 && isName(it) && phraseKind(document, it) === "person",
  );
}

/** Of equally good names, a subject is taken: it has the zero's own case. */
export function fillerOf(reading: Reading, chain: readonly Phrase[]): Filler | undefined {
  const ranked = chain.map((phrase) => {
    const shown = nameInApposition(reading, phrase) ?? phrase;
    const kind = phraseKind(reading.document, shown);
    const range = coreOf(reading, shown);
    const rank = kind === "pronoun" ? 0 : kind === "noun" ? 1 : 2;
    const merit = 2 * rank + Number(rank === 2 && phrase.role === "subject");
    return { phrase, range, isPronoun: kind === "pronoun", merit, length: range.end - range.start };
  });
  return ranked.sort((a, b) => b.merit - a.merit || b.length - a.length)[0];
}
