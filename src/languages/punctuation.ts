/** Typographic marks as their typewriter forms. Multilingual BERT's vocabulary lacks the former. */
export function plainPunctuation(text: string): string {
  return text
    .replace(/[“”„‟]/g, '"')
    .replace(/[‘’‚`]/g, "'")
    .replace(/[–—]/g, "-")
    .replaceAll("…", "...");
}
