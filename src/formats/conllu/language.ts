import { basename } from "node:path";
import type { Sentence } from "../../document/model.js";

// Any two letters can start a name (`my-data`), so the rest must look like a treebank's too.
const NAMES = [/^(ar|es|ja|pl|zh)[-_.]/, /^([a-z]{2})(?:_\w+-(?:coref)?ud)?-(?:train|dev|test)\b/];

// Japanese comes before Chinese, whose characters it shares.
const SCRIPTS = [
  ["ja", /[\p{sc=Hiragana}\p{sc=Katakana}]/gu, 0.1],
  ["zh", /\p{sc=Han}/gu, 0.3],
  ["ar", /\p{sc=Arabic}/gu, 0.3],
] as const;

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
  const found = SCRIPTS.find(([, script, share]) => {
    return (text.match(script)?.length ?? 0) > share * text.length;
  });
  return found?.[0] ?? "und";
}
