import { FUNCTION_WORDS, type WordClass } from "../languages/function-words.js";
import type { Token } from "./model.js";

const TAGGED_AS: Record<WordClass, (token: Token) => boolean> = {
  coordinator: ({ upos }) => upos === "CCONJ",
  subordinator: ({ upos }) => upos === "SCONJ",
  relative: ({ features }) => features?.PronType?.includes("Rel") ?? false,
  possessive: ({ features }) => features?.Poss === "Yes",
  reflexive: ({ features }) => features?.Reflex === "Yes",
};

export function lemmaOf(token: Token): string {
  return (token.lemma ?? token.form).toLowerCase();
}

/** Whether a token's tags, or else its language's word list, put it in a class. */
export function isWordOf(wordClass: WordClass, token: Token, language: string): boolean {
  if (TAGGED_AS[wordClass](token)) return true;
  // The tag settles words such as Spanish "que", which is a pronoun or a conjunction.
  if (TAGGED_AS.coordinator(token) || TAGGED_AS.subordinator(token)) return false;
  const list = FUNCTION_WORDS.get(language)?.[wordClass];
  return list !== undefined && (list.has(lemmaOf(token)) || list.has(token.form.toLowerCase()));
}
