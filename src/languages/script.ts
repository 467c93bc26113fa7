// Each with the share of letters that gives it away. Japanese comes first, as it also uses Han.
const SCRIPTS = [
  ["ja", /[\p{sc=Hiragana}\p{sc=Katakana}]/gu, 0.1],
  ["zh", /\p{sc=Han}/gu, 0.3],
  ["ar", /\p{sc=Arabic}/gu, 0.3],
] as const;

/** A letter of a script that is written without spaces. */
export const UNSPACED_LETTER: RegExp = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** A mark that ends a part of a sentence. Saved taggers count on this set. */
export const PAUSE: RegExp = /^[,;:，；：、،؛]$/;

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/gu;
const LETTER = /\p{L}/gu;

function count(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0;
}

export function hasRightToLeft(text: string): boolean {
  return count(RIGHT_TO_LEFT, text) > 0;
}

/** By most words. Capitalised ones do not count, since text in any script quotes Latin names. */
export function directionOf(text: string): "ltr" | "rtl" {
  const words = text.match(/[\p{L}\p{M}]+/gu) ?? [];
  const others = words.filter((word) => !hasRightToLeft(word) && !/\p{Lu}/u.test(word));
  return words.filter(hasRightToLeft).length > others.length ? "rtl" : "ltr";
}

/** Japanese, Chinese or Arabic, where a text's script says so. */
export function languageOfScript(text: string): string | undefined {
  const letters = count(LETTER, text);
  return SCRIPTS.find(([, script, share]) => count(script, text) > share * letters)?.[0];
}

export function isMostlyHangul(text: string): boolean {
  return count(/\p{sc=Hangul}/gu, text) > 0.3 * count(LETTER, text);
}

/** Typographic marks as their typewriter forms. Multilingual BERT's vocabulary lacks the former. */
export function plainPunctuation(text: string): string {
  return text
    .replace(/[“”„‟]/g, '"')
    .replace(/[‘’‚`]/g, "'")
    .replace(/[–—]/g, "-")
    .replaceAll("…", "...");
}

/** Whether a word needs no space before it. */
export function startsUnspaced(word: string): boolean {
  return /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]/u.test(word);
}
