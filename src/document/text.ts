import type { Document, Span, Token } from "./model.js";

export function tokenText(token: Token): string {
  return token.text ?? token.form;
}

export function joinTokens(tokens: readonly Token[]): string {
  return tokens
    .map((token) => tokenText(token) + (token.spaceAfter ? " " : ""))
    .join("")
    .trimEnd();
}

export function spanText(document: Document, { sentence, start, end }: Span): string {
  return joinTokens(document.sentences[sentence]!.tokens.slice(start, end));
}

/** Text order: earlier starts first, and of two that start together, the longer. */
export function compareSpans(a: Span, b: Span): number {
  return a.sentence - b.sentence || a.start - b.start || b.end - a.end;
}
