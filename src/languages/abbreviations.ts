import { wordSet } from "./function-words.js";

/** Titles and the like, which stand before a capital and so look like the end of a sentence. */
const ABBREVIATIONS: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  ["en", wordSet("mr mrs ms dr prof st vs")],
  ["es", wordSet("sr sra srta sres dr dra dña lic ing prof gral av avda sta sto ee")],
  [
    "pl",
    wordSet("prof dr inż mgr doc ks św gen płk ppłk mjr kpt por bp abp ul al im np tzw ps woj"),
  ],
]);

/** Whether text ends in an initial or a known abbreviation, and spaces on the same line. */
export function endsInAbbreviation(text: string, language?: string): boolean {
  const word = /(?<![\p{L}\p{M}\p{N}])([\p{L}\p{M}]+)\. *$/u.exec(text)?.[1]?.normalize();
  if (word === undefined) return false;
  if (/^\p{Lu}$/u.test(word)) return true;
  return [...ABBREVIATIONS].some(
    ([code, words]) => (language ?? code) === code && words.has(word.toLowerCase()),
  );
}
