const DIACRITICS_AND_BACKTICKS = /[\u0617-\u061A\u064B-\u0652`]/g;
// Treebanks write alef wasla with its Buckwalter sign, a brace, even inside Arabic script.
const ALEF_VARIANTS = /[\u0622\u0623\u0625\u0671{}]/g;
const ALEF = "\u0627";

/**
 * Arabic as Aloraini and Poesio (2020) give it to BERT: without diacritics, and with one alef.
 * Treebanks are vocalised, and the text that BERT learnt from is not.
 */
export function normaliseArabic(text: string): string {
  return text.replace(DIACRITICS_AND_BACKTICKS, "").replace(ALEF_VARIANTS, ALEF);
}

/** Without diacritics and the stretching tatweel. Text of any other script stays as it is. */
export function withoutArabicMarks(text: string): string {
  return text.replace(/[\u0617-\u061A\u064B-\u0652\u0670\u0640]/g, "");
}

/** The length of the conjunction and preposition that are written onto a word's article, if any. */
export function arabicPrefixLength(word: string): number {
  return /^(?:[وف]\p{M}*)?(?:ب\p{M}*)?(?=ا\p{M}*ل(?:\p{M}*\p{L}){3})/u.exec(word)?.[0].length ?? 0;
}
