import type { Constituent, Document, HeadedSpan, Token } from "./model.js";
import { memoize } from "../support/collections.js";

/** The clauses around a word, outermost first. A clause is a node, or the token that heads it. */
export type ClausePath = readonly (Constituent | Token)[];

function treePath(node: Constituent | undefined, head: number): Constituent[] {
  if (!node) return [];
  const inner = node.children.find(({ start, end }) => start <= head && head < end);
  return [...(node.category === "clause" ? [node] : []), ...treePath(inner, head)];
}

function dependencyPath(tokens: readonly Token[], head: number): Token[] {
  const path = new Set<Token>();
  for (let token = tokens[head]; token && !path.has(token);) {
    path.add(token);
    token = tokens[token.dependency?.head ?? -1];
  }
  return [...path]
    .filter(({ upos, dependency }) => upos === "VERB" || dependency?.head === -1)
    .reverse();
}

const known = memoize((): Map<number, ClausePath> => new Map());

/** Empty where a corpus has no syntax. */
export function clausePath(
  document: Document,
  { sentence: index, head }: Pick<HeadedSpan, "sentence" | "head">,
): ClausePath {
  const sentence = document.sentences[index]!;
  const paths = known(sentence);
  if (!paths.has(head)) {
    const parsed = document.syntax === "dependencies";
    paths.set(head, parsed ? dependencyPath(sentence.tokens, head) : treePath(sentence.tree, head));
  }
  return paths.get(head)!;
}
