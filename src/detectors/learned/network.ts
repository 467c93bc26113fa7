/**
 * The tagger. A word is a mix of BERT's layers, seen beside its two neighbours. One output chooses
 * its tags (tags.ts); another scores each word near a phrase's head as that phrase's first or last.
 */
import type { TextRange } from "../../document/segmentation.js";
import {
  dense,
  type Feeds,
  layerMix,
  layersFeed,
  type InputShape,
  mixShapes,
  type Network,
} from "../../learning/ops.js";
import { range } from "../../support/collections.js";
import { TAG_COLUMNS } from "./tags.js";

export interface TaggerShape extends InputShape {
  readonly units: number;
}

export type TaggerOutput = "tags" | "edges";

const EDGE_UNITS = 48;

/** How many words from its head a phrase may start, and end. */
const REACH = { first: 12, last: 30 } as const;

export function taggerShapes(shape: TaggerShape): Record<string, [number, number]> {
  const { width, units } = shape;
  return {
    ...mixShapes(shape),
    word: [width, units],
    "word.bias": [1, units],
    context: [3 * units, units],
    "context.bias": [1, units],
    tags: [units, TAG_COLUMNS],
    "tags.bias": [1, TAG_COLUMNS],
    head: [units, EDGE_UNITS],
    edge: [units, EDGE_UNITS],
    offset: [REACH.first + REACH.last + 2, EDGE_UNITS],
    edgeScore: [EDGE_UNITS, 1],
  };
}

export function taggerNetwork(shape: TaggerShape): Network<TaggerOutput> {
  const { units } = shape;
  return (ops) => {
    const { add, dropout, gather, matMul, relu, weight } = ops;
    const words = dropout(relu(dense(ops, dropout(layerMix(ops, shape)), "word"))); // [words, units]
    const around = ops.reshape(gather(words, "neighbours"), 3 * units);
    const seen = add(words, dropout(relu(dense(ops, around, "context"))));
    const pairs = add(
      gather(matMul(seen, weight("head")), "heads"),
      gather(matMul(seen, weight("edge")), "candidates"),
      gather(weight("offset"), "offsets"),
    ); // [pairs, EDGE_UNITS]
    return { tags: dense(ops, seen, "tags"), edges: matMul(relu(pairs), weight("edgeScore")) };
  };
}

/** A choice of a phrase's first or last word: `columns` of the output score `words`. */
export interface EdgeChoice {
  readonly columns: readonly [start: number, end: number];
  readonly words: readonly number[];
}

export interface TaggerInput {
  readonly feeds: Feeds;
  /** By head. */
  readonly edges: ReadonlyMap<number, Record<"first" | "last", EdgeChoice>>;
}

/** `sentences` cover the rows of `values`. Edges are scored for the rows that `isHead` names. */
export function taggerInput(
  values: Float32Array,
  shape: InputShape,
  sentences: readonly TextRange[],
  isHead: (row: number) => boolean,
): TaggerInput {
  const lists = { neighbours: [], heads: [], candidates: [], offsets: [] } as Record<
    "neighbours" | "heads" | "candidates" | "offsets",
    number[]
  >;
  const choice = (head: number, words: number[], offsetAtHead: number): EdgeChoice => {
    for (const word of words) {
      lists.heads.push(head);
      lists.candidates.push(word);
      lists.offsets.push(offsetAtHead + word - head);
    }
    return { columns: [lists.heads.length - words.length, lists.heads.length], words };
  };
  const edges = new Map<number, Record<"first" | "last", EdgeChoice>>();
  for (const { start, end } of sentences) {
    for (let row = start; row < end; row++) {
      lists.neighbours.push(Math.max(start, row - 1), row, Math.min(end - 1, row + 1));
      if (!isHead(row)) continue;
      edges.set(row, {
        first: choice(row, range(Math.max(start, row - REACH.first), row + 1), REACH.first),
        last: choice(row, range(row, Math.min(end, row + REACH.last + 1)), REACH.first + 1),
      });
    }
  }
  const rows = Object.entries(lists).map(([name, list]) => [name, Int32Array.from(list)]);
  return { feeds: { ...layersFeed(values, shape), ...Object.fromEntries(rows) }, edges };
}
