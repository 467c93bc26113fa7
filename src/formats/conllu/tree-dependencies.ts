import type { Constituent, Dependency, Sentence } from "../../document/model.js";
import { RELATION_OF_ROLE } from "../../document/relations.js";

/** Each word's dependency: its own, or else one to the head of the phrase above it in the tree. */
export function dependenciesOf({ tokens, tree }: Sentence): (Dependency | undefined)[] {
  const dependencies = tokens.map((token) => token.dependency);
  if (!tree || dependencies.some(Boolean)) return dependencies;

  // Governors are attached before their dependents, so no cycle can form.
  function attach(word: number, head: number, relation: string): void {
    const name = tokens[word]!.upos === "PUNCT" ? "punct" : relation;
    dependencies[word] ??= { head, relation: head < 0 ? "root" : name };
  }
  function visit(node: Constituent, governor: number): void {
    const head = node.head ?? governor;
    if (node.head !== undefined) attach(head, governor, RELATION_OF_ROLE[node.role]);
    for (const child of node.children) visit(child, head);
    for (let word = node.start; word < node.end; word++) attach(word, head, "dep");
  }
  visit(tree, -1);
  return dependencies;
}
