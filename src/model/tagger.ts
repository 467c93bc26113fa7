/**
 * The tagger. A word is a mix of BERT's layers, seen beside its two neighbours and a sum of its clause.
 * One output chooses its tags (tags.ts); another scores each word near a phrase's head as that phrase's first or last.
 */
import { mapValues, range } from "es-toolkit";
import type { Document } from "../document/model.js";
import { plainTextOf, wordText } from "../document/plain-text.js";
import type { PlainText, TextRange } from "../document/segmentation.js";
import { PAUSE } from "../languages/script.js";
import type { WordBlock } from "../neural/encoder/vectors.js";
import {
  type Arrays,
  compile,
  dense,
  type Feeds,
  type InputShape,
  layerMix,
  layersFeed,
  mixShapes,
  type Network,
  type Ops,
} from "../neural/ops.js";
import type { NamedArray } from "../neural/safetensors.js";
import { countWhile } from "../support/collections.js";
import type { Vectors } from "./scaling.js";
import { best, TAG_COLUMNS, Tagging } from "./tags.js";

export interface TaggerShape extends InputShape {
  readonly units: number;
}

export type TaggerOutput = "tags" | "edges";

const EDGE_UNITS = 48;

/** How many words from its head a phrase may start, and end. */
const REACH = { first: 12, last: 30 } as const;

/**
 * Whether a verb has a subject is a fact about other words. So each word is told the sum of those
 * before and after it, as far as a pause, and of those before that pause.
 */
const SIDES = ["before", "after", "earlier"] as const;
const SUMS = { words: 10, units: 32, hidden: 96 };

/** Adds up a side's words, which lie end to end in a row. */
const ADDING: NamedArray = {
  shape: [SUMS.words * SUMS.units, SUMS.units],
  values: Float32Array.from(range(SUMS.words * SUMS.units ** 2), (at) =>
    Number(Math.floor(at / SUMS.units) % SUMS.units === at % SUMS.units),
  ),
};

/** Several words can share one word piece, and so one vector. Their spelling tells them apart. */
const SPELLINGS = [
  /^\P{L}+$/u,
  /^[,،，、]$/,
  /^[:：]$/,
  /^\p{Lu}/u,
  /^\p{sc=Han}/u,
  /^\p{sc=Katakana}/u,
  /^\p{sc=Hiragana}/u,
  /^[はがも]$/,
  /^[をにでとのへ]$/,
  /^.$/u,
  /^..$/u,
];

export function taggerShapes(shape: TaggerShape): Record<string, [number, number]> {
  const { width, units } = shape;
  return {
    ...mixShapes(shape),
    word: [width, units],
    spelling: [SPELLINGS.length, units],
    "word.bias": [1, units],
    context: [3 * units, units],
    "context.bias": [1, units],
    tags: [units, TAG_COLUMNS],
    "tags.bias": [1, TAG_COLUMNS],
    told: [units, SUMS.units],
    own: [units, SUMS.hidden],
    ...Object.fromEntries(SIDES.map((side) => [side, [SUMS.units, SUMS.hidden]])),
    clause: [SUMS.hidden, TAG_COLUMNS],
    head: [units, EDGE_UNITS],
    edge: [units, EDGE_UNITS],
    offset: [REACH.first + REACH.last + 2, EDGE_UNITS],
    edgeScore: [EDGE_UNITS, 1],
  };
}

/** What a word's clause adds to its tags. */
function fromClause<T>(ops: Ops<T>, seen: T): T {
  const { input, matMul, relu, weight } = ops;
  const [told, adding] = [relu(matMul(seen, weight("told"))), input("adding")];
  const sums = SIDES.map((side) => {
    const words = ops.multiply(ops.gather(told, `${side}Rows`), input(`${side}Shares`));
    return matMul(matMul(ops.reshape(words, SUMS.words * SUMS.units), adding), weight(side));
  });
  return matMul(relu(ops.add(matMul(seen, weight("own")), ...sums)), weight("clause"));
}

export function taggerNetwork(shape: TaggerShape): Network<TaggerOutput> {
  const { units } = shape;
  return (ops) => {
    const { add, dropout, gather, matMul, relu, weight } = ops;
    const spelling = matMul(ops.input("spellings"), weight("spelling"));
    const read = dense(ops, dropout(layerMix(ops, shape)), "word");
    const words = dropout(relu(add(read, spelling))); // [words, units]
    const around = ops.reshape(gather(words, "neighbours"), 3 * units);
    const seen = add(words, dropout(relu(dense(ops, around, "context"))));
    const pairs = add(
      gather(matMul(seen, weight("head")), "heads"),
      gather(matMul(seen, weight("edge")), "candidates"),
      gather(weight("offset"), "offsets"),
    ); // [pairs, EDGE_UNITS]
    const tags = add(dense(ops, seen, "tags"), fromClause(ops, seen));
    return { tags, edges: matMul(relu(pairs), weight("edgeScore")) };
  };
}

/** A choice of a phrase's first or last word: `columns` of the output score `words`. */
interface EdgeChoice {
  readonly columns: readonly [start: number, end: number];
  readonly words: readonly number[];
}

interface TaggerInput {
  readonly feeds: Feeds;
  /** By head. */
  readonly edges: ReadonlyMap<number, Record<"first" | "last", EdgeChoice>>;
}

/** For each side of each word, its rows from the nearest on, and how much of each counts. */
function sideFeeds(words: readonly string[], sentences: readonly TextRange[]): Feeds {
  const size = words.length * SUMS.words;
  const sides = SIDES.map(() => ({ rows: new Int32Array(size), shares: new Float32Array(size) }));
  const isPause = words.map((word) => PAUSE.test(word));
  for (const { start, end } of sentences) {
    let pause = start - 1;
    for (let row = start; row < end; row++) {
      const walks = [
        [row - 1, -1],
        [row + 1, 1],
        [pause - 1, -1],
      ] as const;
      walks.forEach(([first, step], side) => {
        const { rows, shares } = sides[side]!;
        for (let taken = 0, at = first; taken < SUMS.words; taken++, at += step) {
          if (at < start || at >= end || isPause[at]) break;
          rows[row * SUMS.words + taken] = at;
          shares[row * SUMS.words + taken] = 2 / (4 + taken);
        }
      });
      if (isPause[row]) pause = row;
    }
  }
  const feeds = sides.flatMap(({ rows, shares }, side) => [
    [`${SIDES[side]}Rows`, rows],
    [`${SIDES[side]}Shares`, { shape: [size, 1], values: shares }],
  ]);
  return { adding: ADDING, ...Object.fromEntries(feeds) };
}

/** `sentences` cover the rows of `values`, which are those of `words`. Edges are scored for the rows that `isHead` names. */
export function taggerInput(
  { words, values }: { words: readonly string[]; values: Float32Array },
  shape: InputShape,
  sentences: readonly TextRange[],
  isHead: (row: number) => boolean,
): TaggerInput {
  const lists = { neighbours: [], heads: [], candidates: [], offsets: [] } as Record<
    "neighbours" | "heads" | "candidates" | "offsets",
    number[]
  >;
  const choice = (head: number, options: number[], offsetAtHead: number): EdgeChoice => {
    for (const word of options) {
      lists.heads.push(head);
      lists.candidates.push(word);
      lists.offsets.push(offsetAtHead + word - head);
    }
    return { columns: [lists.heads.length - options.length, lists.heads.length], words: options };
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
  const rows = mapValues(lists, (list) => Int32Array.from(list));
  const spelt = Float32Array.from(
    words.flatMap((word) => SPELLINGS.map((it) => 3 * Number(it.test(word)))),
  );
  const spellings = { shape: [words.length, SPELLINGS.length], values: spelt };
  const feeds = {
    ...layersFeed(values, shape),
    ...sideFeeds(words, sentences),
    spellings,
    ...rows,
  };
  return { feeds, edges };
}

/** The parts of sentences that lie in a block, as ranges of its rows. */
function sentencesIn({ sentences }: PlainText, first: number, count: number): TextRange[] {
  const from = countWhile(sentences, ({ end }) => end <= first);
  const to = countWhile(sentences, ({ start }) => start < first + count);
  return sentences.slice(from, to).map(({ start, end }) => ({
    start: Math.max(0, start - first),
    end: Math.min(count, end - first),
  }));
}

export interface Tagger {
  /** Fills in one block's part of a tagging. */
  tag(block: WordBlock, into: Tagging): Promise<void>;
  release(): Promise<void>;
}

export async function openTagger(shape: TaggerShape, arrays: Arrays): Promise<Tagger> {
  const network = await compile(taggerNetwork(shape), arrays);
  return {
    async tag({ first, count, values }, into) {
      const sentences = sentencesIn(into.text, first, count);
      // Which words are heads is not known yet, and scoring every word's edges costs little.
      const words = range(first, first + count).map((word) => wordText(into.text, word));
      const { feeds, edges } = taggerInput({ words, values }, shape, sentences, () => true);
      const output = await network.run(feeds);
      into.scores.set(output.tags, first * TAG_COLUMNS);
      const wordOf = ({ columns, words }: EdgeChoice): number =>
        first + words[best(output.edges, columns)]!;
      for (const [row, choices] of edges) {
        if (!into.tag(first + row, "head")) continue;
        into.extents.set(first + row, {
          start: wordOf(choices.first),
          end: wordOf(choices.last) + 1,
        });
      }
    },
    release: () => network.release(),
  };
}

/** Tags documents' plain text from cached vectors. */
export async function tagDocuments(
  documents: readonly Document[],
  arrays: Arrays,
  { vectors, shape }: { vectors: Vectors; shape: TaggerShape },
  advance?: () => Promise<void>,
): Promise<Tagging[]> {
  const tagger = await openTagger(shape, arrays);
  try {
    const taggings = documents.map((document) => new Tagging(plainTextOf(document)));
    for (const tagging of taggings) {
      for (const block of vectors.blocks(tagging.text)) await tagger.tag(block, tagging);
      await advance?.();
    }
    return taggings;
  } finally {
    await tagger.release();
  }
}
