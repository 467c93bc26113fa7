import type { Document, Phrase, Token } from "../document/model.js";
import { roleFromCase } from "../document/relations.js";

const NOMINAL_TAGS = new Set<string | undefined>(["NOUN", "PROPN", "PRON"]);

/** A noun or pronoun that can refer by itself, which a reflexive cannot. */
export function isNominal({ upos, features }: Token): boolean {
  return NOMINAL_TAGS.has(upos) && features?.Reflex !== "Yes";
}

/** Without syntax: a sentence's names, and each noun or pronoun outside them as a phrase of one word. */
export function taggedPhrases(document: Document, sentence: number): Phrase[] {
  const { tokens, phrases: names = [] } = document.sentences[sentence]!;
  const nouns = tokens.flatMap((token, head): Phrase[] => {
    if (!isNominal(token) || names.some(({ start, end }) => start <= head && head < end)) return [];
    const noun = { sentence, start: head, end: head + 1, head, role: roleFromCase(tokens, head) };
    return [token.upos === "PROPN" ? { ...noun, nameType: "name" } : noun];
  });
  return [...names, ...nouns];
}
