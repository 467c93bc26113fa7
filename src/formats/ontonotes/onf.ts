/** OntoNotes Normal Form: every layer of a document in one file, laid out for people. */
import type { Document } from "../../document/model.js";
import { errorAt } from "../../support/errors.js";
import type { ReadContext } from "../format.js";
import { parseTrees } from "./brackets.js";
import { type AnnotatedTree, type LeafMention, ontonotesDocument } from "./document.js";

const SENTENCE_RULE = /^-{100,}$/;
const SECTION_RULE = /^={100,}$/;
const HEADING = /^(Plain sentence|Treebanked sentence|Speaker information|Tree|Leaves):$/;
const IDENTITY = /^(?:! *)?coref: +IDENT +(\S+) +(\d+)-(\d+)(?: |$)/;

interface Block {
  readonly line: number;
  treeLine?: number;
  readonly treeText: string[];
  readonly mentions: LeafMention[];
}

export function looksLikeOnf(text: string): boolean {
  return /^\s*-{100,}\s+Plain sentence:/.test(text);
}

function annotatedTree({ line, treeLine, treeText, mentions }: Block, file: string): AnnotatedTree {
  const trees = parseTrees(treeText.join("\n"), file, treeLine);
  if (trees.length === 1) return { tree: trees[0]!, mentions };
  throw errorAt(file, line, `the sentence that starts here has ${trees.length} trees, not one`);
}

/** Mentions come from the leaves. The chains at a section's end only repeat them. */
export function readOnf(text: string, context: ReadContext): Document[] {
  const blocks: Block[] = [];
  let part = 0;
  let heading: string | undefined;
  text.split("\n").forEach((raw, index) => {
    const [content, line, block] = [raw.trim(), index + 1, blocks.at(-1)];
    if (SENTENCE_RULE.test(content)) {
      blocks.push({ line, treeText: [], mentions: [] });
      heading = undefined;
    } else if (SECTION_RULE.test(content)) {
      part++;
      heading = undefined;
    } else if (HEADING.test(content)) heading = content;
    else if (block && heading === "Tree:") {
      block.treeLine ??= line;
      block.treeText.push(/^-+$/.test(content) ? "" : raw);
    } else if (block && heading === "Leaves:" && /^(! *)?coref: +IDENT/.test(content)) {
      const [, id, first, last] = IDENTITY.exec(content) ?? [];
      if (!id) throw errorAt(context.file, line, "expected coref: IDENT ID START-END");
      block.mentions.push({ part, id, start: Number(first), end: Number(last) + 1, line });
    }
  });
  const trees = blocks.map((block) => annotatedTree(block, context.file));
  return [ontonotesDocument(trees, context)];
}
