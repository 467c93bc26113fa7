/** The words that stand in for a zero: its chain's name, or else its fullest noun phrase. */
import { phrasesOf } from "../../document/candidates.js";
import type { Phrase } from "../../document/model.js";
import { phraseKind } from "../../document/morphology.js";
import { headWord, type Reading, spanWords, wordText } from "../../document/plain-text.js";
import type { PlainText, TextRange } from "../../document/segmentation.js";
import { rulesOfAll } from "../../languages/languages.js";

export interface Filler {
  readonly phrase: Phrase;
  /** Characters of the text. */
  readonly range: TextRange;
  readonly isPronoun: boolean;
  readonly isName: boolean;
}

const RELATIVE_PRONOUNS = rulesOfAll("relativePronoun");
const PREFIXES = rulesOfAll("prefixLength");
const BREAK = /^[,;:.!?()[\]—–，、；：。！？（）،؛؟]$/u;

/** Whether a word is the full stop of a title or an initial: its sentence goes on with a capital. */
function abbreviates(text: PlainText, word: number, sentence: TextRange): boolean {
  if (word <= sentence.start || word + 1 >= sentence.end) return false;
  return wordText(text, word) === "." && /^\p{Lu}/u.test(wordText(text, word + 1));
}

/** A phrase without what follows a comma, a bracket or a relative pronoun. */
function coreOf(reading: Reading, phrase: Phrase): TextRange {
  const { text } = reading;
  const whole = spanWords(reading, phrase);
  const head = headWord(reading, phrase);
  const sentence = text.sentences[phrase.sentence]!;
  const breaks = (word: number): boolean =>
    BREAK.test(wordText(text, word)) && !abbreviates(text, word, sentence);
  const stops = (word: number): boolean =>
    breaks(word) || RELATIVE_PRONOUNS.some((forms) => forms.test(wordText(text, word).normalize()));
  let [start, end] = [head, head + 1];
  while (start > whole.start && !breaks(start - 1)) start--;
  while (end < whole.end && !stops(end)) end++;
  // A title is nothing without its name, wherever the phrase was taken to end.
  while (abbreviates(text, end, sentence) || abbreviates(text, end - 1, sentence)) end++;
  const prefix = Math.max(...PREFIXES.map((lengthIn) => lengthIn(wordText(text, start))));
  const first = text.words[start]!.start + prefix;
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
    (it) =>
      [comma, comma + 1].includes(it.start) && isName(it) && phraseKind(document, it) === "person",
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
    const length = range.end - range.start;
    return { phrase, range, isPronoun: rank === 0, isName: rank === 2, merit, length };
  });
  return ranked.sort((a, b) => b.merit - a.merit || b.length - a.length)[0];
}
