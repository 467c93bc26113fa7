import { basename } from "node:path";
import type { Sentence } from "../../document/model.js";
import { languageOfScript } from "../../languages/script.js";

// Any two letters can start a name (`my-data`), so the rest must look like a treebank's too.
const NAMES = [/^(ar|es|ja|pl|zh)[-_.]/, /^([a-z]{2})(?:_\w+-(?:coref)?ud)?-(?:train|dev|test)\b/];

const SAMPLE_SENTENCES = 50;

/** The language that the file's name or else its script suggests. */
export function inferLanguage(file: string, sentences: readonly Sentence[]): string {
  const name = basename(file).toLowerCase();
  const named = NAMES.map((pattern) => pattern.exec(name)?.[1]).find(Boolean);
  if (named) return named;
  const text = sentences
    .slice(0, SAMPLE_SENTENCES)
    .flatMap(({ tokens }) => tokens.map((token) => token.form))
    .join("");
  return languageOfScript(text) ?? "und";
}
