import type { Token } from "../document/model.js";
import { baseRelation } from "../document/relations.js";

export function relationOf({ dependency }: Token): string | undefined {
  return dependency && baseRelation(dependency.relation);
}

/** The word that a verb's subject would depend on: for an auxiliary or a copula, its head. */
export function clauseHead(tokens: readonly Token[], verb: number): number {
  const token = tokens[verb]!;
  const isHelper = relationOf(token) === "aux" || relationOf(token) === "cop";
  return isHelper && token.dependency!.head >= 0 ? token.dependency!.head : verb;
}

export function hasParsedSubject(tokens: readonly Token[], head: number): boolean {
  return tokens.some(
    (token) => token.dependency?.head === head && /^[nc]subj$/.test(relationOf(token)!),
  );
}
