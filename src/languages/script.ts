// Each with the share of letters that gives it away. Japanese comes first, as it also uses Han.
const SCRIPTS = [
  ["ja", /[\p{sc=Hiragana}\p{sc=Katakana}]/gu, 0.1],
  ["zh", /\p{sc=Han}/gu, 0.3],
  ["ar", /\p{sc=Arabic}/gu, 0.3],
] as const;

/** Japanese, Chinese or Arabic, where a text's script says so. */
export function languageOfScript(text: string): string | undefined {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const letters = count(/\p{L}/gu);
  return SCRIPTS.find(([, script, share]) => count(script) > share * letters)?.[0];
}
