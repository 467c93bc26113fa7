/** What lies above a zero or a phrase, in the same terms for trees and for dependencies. */
import type { Constituent, Document, Phrase, Token, Zero } from "../../document/model.js";
import { baseRelation } from "../../document/relations.js";
import { isWordOf } from "../../document/word-classes.js";

export interface Ancestor {
  readonly category: Constituent["category"];
  /** A tree label's parts, such as `NP` and `TMP`, or a relation's. */
  readonly tags: readonly string[];
  /** A clause under a complementiser or a relative word: a CP. */
  readonly subordinate: boolean;
  readonly head?: number;
}

export interface Surroundings {
  /** The outermost first. Empty where a corpus has no syntax. */
  readonly ancestors: readonly Ancestor[];
  /** The phrase's own. */
  readonly tags: readonly string[];
}

const COMPLEMENTISER_LABELS = ["CP", "SBAR"];
const SUBORDINATE_RELATIONS = ["ccomp", "csubj", "advcl", "acl"];
const NOMINAL_CLASSES = ["NOUN", "PROPN", "PRON"];

const tagsOf = (label = ""): string[] => label.split(/[-=:]/);

/** The nodes from `node` down to the first that `isTarget`, or none. */
function pathTo(node: Constituent, isTarget: (node: Constituent) => boolean): Constituent[] {
  if (isTarget(node)) return [node];
  for (const child of node.children) {
    const below = pathTo(child, isTarget);
    if (below.length > 0) return [node, ...below];
  }
  return [];
}

function inTree(
  { sentences, language }: Document,
  sentence: number,
  isTarget: (node: Constituent) => boolean,
): Surroundings {
  const { tree, tokens } = sentences[sentence]!;
  const path = pathTo(tree!, isTarget);
  const opensClause = (token?: Token): boolean =>
    token !== undefined &&
    (isWordOf("subordinator", token, language) || isWordOf("relative", token, language));
  const ancestors = path.slice(0, -1).map(({ category, label, start, head }): Ancestor => {
    const tags = tagsOf(label);
    const marked = COMPLEMENTISER_LABELS.includes(tags[0]!) || opensClause(tokens[start]);
    return { category, tags, head, subordinate: category === "clause" && marked };
  });
  return { ancestors, tags: tagsOf(path.at(-1)?.label) };
}

/** A verb, or any root, stands for both its clause and its verb phrase. */
function governors(tokens: readonly Token[], first: number | undefined): Ancestor[] {
  const heads = new Set<number>();
  for (let head = first ?? -1; tokens[head] && !heads.has(head);) {
    heads.add(head);
    head = tokens[head]!.dependency?.head ?? -1;
  }
  return [...heads].reverse().flatMap((head): Ancestor[] => {
    const { upos = "", dependency } = tokens[head]!;
    const subordinate = SUBORDINATE_RELATIONS.includes(baseRelation(dependency?.relation ?? ""));
    const plain = { tags: tagsOf(dependency?.relation), subordinate: false, head };
    if (upos !== "VERB" && dependency?.head !== -1 && !subordinate) {
      return [{ ...plain, category: NOMINAL_CLASSES.includes(upos) ? "nominal" : "other" }];
    }
    return [
      { ...plain, category: "clause", subordinate },
      { ...plain, category: "verbal" },
    ];
  });
}

export function aroundZero(document: Document, zero: Zero): Surroundings {
  const { tree, tokens } = document.sentences[zero.sentence]!;
  if (!tree) return { ancestors: governors(tokens, zero.predicate), tags: [] };
  const index = document.zeros.indexOf(zero);
  return inTree(document, zero.sentence, (node) => node.zero === index);
}

export function aroundPhrase(document: Document, phrase: Phrase): Surroundings {
  const { tree, tokens } = document.sentences[phrase.sentence]!;
  const isPhrase = ({ category, start, end }: Constituent): boolean =>
    category === "nominal" && start === phrase.start && end === phrase.end;
  if (tree) return inTree(document, phrase.sentence, isPhrase);
  const { dependency } = tokens[phrase.head]!;
  return { ancestors: governors(tokens, dependency?.head), tags: tagsOf(dependency?.relation) };
}

/** The head of the lowest clause. */
export function governingVerb({ ancestors }: Surroundings): number | undefined {
  return ancestors.findLast(({ category }) => category === "clause")?.head;
}
