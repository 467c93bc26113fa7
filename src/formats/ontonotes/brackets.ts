/** Penn Treebank brackets. */
import { errorAt } from "../../support/errors.js";
import { MAX_NESTING } from "../xml.js";

export interface PennNode {
  /** A phrase's label, or a leaf's tag. */
  label: string;
  /** Only on a leaf. */
  form?: string;
  readonly children: PennNode[];
  readonly line: number;
}

// Only ASCII spaces part words: the ideographic space can be one.
const PIECE = /[()\n]|[^() \t\n]+/g;

/** All the trees of a text that starts on line `firstLine` of `file`. */
export function parseTrees(text: string, file: string, firstLine: number = 1): PennNode[] {
  const trees: PennNode[] = [];
  const open: PennNode[] = [];
  let line = firstLine;
  for (const [piece] of text.matchAll(PIECE)) {
    const node = open.at(-1);
    if (piece === "\n") line++;
    else if (piece === "(") {
      if (node?.form !== undefined) throw errorAt(file, line, `expected ) after ${node.form}`);
      if (open.length >= MAX_NESTING) {
        throw errorAt(file, line, `brackets nest more than ${MAX_NESTING} deep`);
      }
      const child: PennNode = { label: "", children: [], line };
      (node?.children ?? trees).push(child);
      open.push(child);
    } else if (!node) throw errorAt(file, line, `${piece} stands outside any tree`);
    else if (piece === ")") {
      if (node.form === undefined && node.children.length === 0) {
        throw errorAt(file, line, `(${node.label}) holds no word`);
      }
      open.pop();
    } else if (node.form !== undefined || node.children.length > 0) {
      throw errorAt(file, line, `expected a bracket, found ${piece}`);
    } else if (node.label) node.form = piece;
    else if (piece === "TOP" && open.length > 1) break;
    else node.label = piece;
  }
  if (open[0]) throw errorAt(file, open[0].line, "the tree that starts here is never closed");
  return trees;
}

/** The leaves in order: words, empty elements and speaker marks. */
export function leavesOf(node: PennNode, leaves: PennNode[] = []): PennNode[] {
  if (node.form !== undefined) leaves.push(node);
  for (const child of node.children) leavesOf(child, leaves);
  return leaves;
}

export function isSpeakerMark(leaf: PennNode): boolean {
  return leaf.label === "CODE";
}

export function isEmptyElement(leaf: PennNode): boolean {
  return leaf.label === "-NONE-";
}

export function isWord(leaf: PennNode): boolean {
  return !isSpeakerMark(leaf) && !isEmptyElement(leaf);
}
