import type { Constituent, Document, Phrase } from "../document/model.js";

/**
 * The maximal and modifier noun phrases of a tree, as the first paper's predecessors take them:
 * each that holds words and whose parent is no noun phrase, or that opens its parent.
 */
export function constituentPhrases(document: Document, sentence: number): Phrase[] {
  const phrases: Phrase[] = [];
  const visit = (node: Constituent, parent?: Constituent): void => {
    const { category, start, end, head, role, nameType } = node;
    const opensParent = parent?.children[0] === node && parent.start === start;
    if (category === "nominal" && end > start && (parent?.category !== "nominal" || opensParent)) {
      phrases.push({ sentence, start, end, head: head ?? end - 1, role, nameType });
    }
    for (const child of node.children) visit(child, node);
  };
  const { tree } = document.sentences[sentence]!;
  if (tree) visit(tree);
  return phrases;
}
