import type { Document } from "../../document/model.js";
import { groupBy } from "../../support/collections.js";
import { type Edge, edgesOf, nodesOf } from "./blocks.js";
import { layoutOf } from "./layout.js";

export interface CorefudNode {
  /** As written: `7` for a word, `7.1` for an empty node. */
  readonly id: string;
  readonly empty: boolean;
  /** An empty node's DEPS. A word has none here. */
  readonly deps: readonly Edge[];
}

export interface CorefudSentence {
  /** The forms of the words, without empty nodes and multiword ranges. */
  readonly words: readonly string[];
  /** Words and empty nodes, in order. */
  readonly nodes: readonly CorefudNode[];
}

export interface CorefudMention {
  readonly sentence: number;
  /** Ascending indices in the sentence's `nodes`. Across two files, compare the nodes' ids. */
  readonly nodes: readonly number[];
  /** One of `nodes`: the first, where the file names no head. */
  readonly head: number;
}

export interface CorefudEntity {
  readonly id: string;
  /** In text order; of two that start together, the longer first. Duplicates are kept. */
  readonly mentions: readonly CorefudMention[];
}

export interface CorefudView {
  readonly id: string;
  readonly sentences: readonly CorefudSentence[];
  readonly entities: readonly CorefudEntity[];
}

/** A document as the CorefUD scorer sees it: the file that was read, or what we would write. */
export function corefudView(document: Document): CorefudView {
  const { blocks, mentions } = layoutOf(document);
  const sentences = blocks.slice(0, document.sentences.length).map((block) => ({
    words: block.rows.filter((row) => row.kind === "word").map((row) => row.form),
    nodes: nodesOf(block).map((row) => {
      const empty = row.kind === "empty";
      return { id: row.id, empty, deps: empty ? edgesOf(row) : [] };
    }),
  }));
  const ordered = mentions.flatMap((ofSentence, sentence) =>
    ofSentence
      .toSorted((a, b) => a.nodes[0]! - b.nodes[0]! || b.nodes.length - a.nodes.length)
      .map((mention) => ({ ...mention, sentence })),
  );
  const entities = [...groupBy(ordered, (mention) => mention.entity)].map(([id, members]) => ({
    id,
    mentions: members.map(({ sentence, nodes, head }) => ({
      sentence,
      nodes,
      head: head ?? nodes[0]!,
    })),
  }));
  return { id: document.id, sentences, entities };
}
