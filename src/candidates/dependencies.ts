import type { Document, Phrase, Token } from "../document/model.js";
import { baseRelation, roleOfRelation } from "../document/relations.js";
import { groupBy, range } from "../support/collections.js";
import { isNominal } from "./tags.js";

const setOf = (words: string): ReadonlySet<string | undefined> => new Set(words.split(" "));

/** Relations in which a word of another class stands for a noun, as the Chinese suffix in 电视机. */
const NOMINAL_RELATIONS = setOf("nsubj obj iobj obl nmod appos dislocated");
/** Whatever fills these is a noun phrase, be it a numeral, a foreign word or a lone determiner. */
const ARGUMENTS = setOf("nsubj obj iobj");
/** Later words of one expression, such as a surname. */
const CONTINUATIONS = setOf("flat fixed goeswith");
/** Left off a phrase's edges: the preposition, the conjunction, the comma. */
const MARKERS = setOf("case cc punct mark");
/** What a noun governs as the predicate of a clause, and not as the head of a phrase. */
const CLAUSAL = setOf("nsubj csubj cop aux expl advcl parataxis discourse dislocated vocative");

function relationOf({ dependency }: Token): string | undefined {
  return dependency && baseRelation(dependency.relation);
}

function headsPhrase(tokens: readonly Token[], index: number): boolean {
  const token = tokens[index]!;
  const relation = relationOf(token);
  if (CONTINUATIONS.has(relation) || token.features?.Reflex === "Yes") return false;
  if (isNominal(token) || ARGUMENTS.has(relation)) return true;
  if (token.upos !== "PART") return false;
  const first = relation === "conj" ? tokens[token.dependency!.head] : undefined;
  return first
    ? isNominal(first) || NOMINAL_RELATIONS.has(relationOf(first))
    : NOMINAL_RELATIONS.has(relation);
}

/** The words around `head` that it governs, as far as they stand together. */
function extentOf(
  head: number,
  tokens: readonly Token[],
  dependents: ReadonlyMap<number | undefined, number[]>,
): { start: number; end: number } {
  const own = dependents.get(head) ?? [];
  const relation = (index: number): string | undefined => relationOf(tokens[index]!);
  // In a clause such as "he is now a doctor", the phrase lies on the noun's side of the copula.
  const clausal = own.filter((index) => CLAUSAL.has(relation(index)));
  const after = clausal.findLast((index) => index < head) ?? -1;
  const before = clausal.find((index) => index > head) ?? tokens.length;
  const inner = own.filter((index) => after < index && index < before);
  while (inner[0]! < head && MARKERS.has(relation(inner[0]!))) inner.shift();
  while (inner.at(-1)! > head && MARKERS.has(relation(inner.at(-1)!))) inner.pop();

  const words = new Set(inner);
  for (const word of words)
    for (const dependent of dependents.get(word) ?? []) words.add(dependent);
  let [start, end] = [head, head + 1];
  while (words.has(start - 1)) start--;
  while (words.has(end)) end++;
  while (start < head && relation(start) === "punct") start++;
  while (end > head + 1 && relation(end - 1) === "punct") end--;
  return { start, end };
}

/** The phrase of each nominal or pronominal head. */
export function dependencyPhrases(document: Document, sentence: number): Phrase[] {
  const { tokens } = document.sentences[sentence]!;
  const indices = range(0, tokens.length);
  const dependents = groupBy(indices, (index) => tokens[index]!.dependency?.head);
  return indices
    .filter((head) => headsPhrase(tokens, head))
    .map((head) => ({
      sentence,
      ...extentOf(head, tokens, dependents),
      head,
      role: roleOfRelation(tokens[head]!.dependency?.relation ?? ""),
      ...(tokens[head]!.upos === "PROPN" && { nameType: "name" }),
    }));
}
