import { isDeepStrictEqual } from "node:util";
import type { Document } from "../../document/model.js";
import { range } from "../../support/collections.js";
import { type Block, nodesOf, parseBlocks } from "./blocks.js";
import { type NodeMention, readBrackets, STANDARD_FIELDS } from "./brackets.js";
import { composeBlocks } from "./compose.js";
import { type ConlluSource, sourceOf } from "./source.js";
import { isZero } from "./zeros.js";

/** A document as CoNLL-U nodes, whichever format it came from. */
export interface Layout {
  readonly blocks: readonly Block[];
  /** Each block's mentions. */
  readonly mentions: readonly (readonly NodeMention[])[];
  /** Whether the blocks are a file's own lines. */
  readonly original: boolean;
  /** Present when nothing changed since reading, so that the blocks already hold the mentions. */
  readonly unchanged?: ConlluSource;
}

function placeMentions(document: Document, blocks: readonly Block[]): NodeMention[][] {
  const zeroNodes: number[] = [];
  const wordNodes = blocks.map((block) => {
    const words: number[] = [];
    nodesOf(block).forEach((row, node) => {
      if (row.kind === "word") words.push(node);
      else if (isZero(row)) zeroNodes.push(node);
    });
    return words;
  });
  const placed = blocks.map((): NodeMention[] => []);
  for (const { id: entity, mentions, zeros } of document.entities) {
    for (const mention of mentions) {
      const words = wordNodes[mention.sentence]!;
      const nodes = (mention.parts ?? [mention]).flatMap(({ start, end }) =>
        range(words[start]!, words[end - 1]! + 1),
      );
      placed[mention.sentence]!.push({ entity, nodes, head: words[mention.head]! });
    }
    for (const zero of zeros) {
      const node = zeroNodes[zero]!;
      placed[document.zeros[zero]!.sentence]!.push({ entity, nodes: [node], head: node });
    }
  }
  return placed;
}

export function layoutOf(document: Document): Layout {
  const source = sourceOf(document);
  const kept = (part: keyof ConlluSource["read"]): boolean =>
    isDeepStrictEqual(document[part], source?.read[part]);
  if (!source || !kept("sentences") || !kept("zeros")) {
    const blocks = composeBlocks(document);
    return { blocks, mentions: placeMentions(document, blocks), original: false };
  }
  const { text, file, fields = STANDARD_FIELDS } = source;
  const blocks = [...parseBlocks(text, file)];
  if (!kept("entities")) {
    return { blocks, mentions: placeMentions(document, blocks), original: true };
  }
  const mentions = blocks.map((block) => readBrackets(nodesOf(block), fields, file));
  return { blocks, mentions, original: true, unchanged: source };
}
