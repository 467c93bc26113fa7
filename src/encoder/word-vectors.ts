/** A vector for every word of a text, a chunk at a time: from the cache, or freshly encoded. */
import type { SegmentedText } from "../document/segmentation.js";
import { sum } from "../support/collections.js";
import { startTask, type WorkOptions } from "../support/progress.js";
import type { Bert } from "./bert.js";
import { type CacheEntry, cacheEntry, readLayers } from "./cache-entry.js";
import { chunksOf } from "./chunks.js";
import { fillCache } from "./embed.js";
import type { Encoder } from "./encoder.js";
import { decodeHalves } from "./half.js";
import { poolWindows } from "./pooling.js";

export interface WordBlock {
  /** The index of its first word in the text. */
  readonly first: number;
  readonly count: number;
  /** [layers, count, width] */
  readonly values: Float32Array;
}

/** Some words of one text. */
export interface WordSelection {
  readonly text: SegmentedText;
  readonly words: readonly number[];
}

/** Corpus texts' vectors. They stay on disk and are read a batch at a time. */
export class WordVectors {
  readonly width: number;
  readonly layers: readonly number[];
  readonly #entries: ReadonlyMap<SegmentedText, CacheEntry>;

  private constructor(
    width: number,
    layers: readonly number[],
    entries: ReadonlyMap<SegmentedText, CacheEntry>,
  ) {
    this.width = width;
    this.layers = layers;
    this.#entries = entries;
  }

  static async open(
    encoder: Encoder,
    texts: Iterable<SegmentedText>,
    layers: readonly number[],
    work: WorkOptions,
  ): Promise<WordVectors> {
    const entries = new Map<SegmentedText, CacheEntry>();
    for (const text of new Set(texts)) {
      entries.set(text, cacheEntry(encoder, chunksOf(text, encoder), layers, "apart"));
    }
    await fillCache(encoder, [...entries.values()], work);
    return new WordVectors(encoder.config.hidden_size, layers, entries);
  }

  /** [layers, words, width], the selections' words one after another. */
  read(selections: readonly WordSelection[]): Float32Array {
    const { width } = this;
    const stride = width * sum(selections.map(({ words }) => words.length));
    const values = new Float32Array(this.layers.length * stride);
    let offset = 0;
    for (const { text, words } of selections) {
      if (words.length === 0) continue;
      const first = words.reduce((a, b) => Math.min(a, b));
      const halves = new Uint16Array((words.reduce((a, b) => Math.max(a, b)) + 1 - first) * width);
      readLayers(this.#entries.get(text)!, first, halves, (layer) =>
        words.forEach((word, row) => {
          const own = halves.subarray((word - first) * width, (word - first + 1) * width);
          decodeHalves(own, values, layer * stride + offset + row * width);
        }),
      );
      offset += words.length * width;
    }
    return values;
  }

  /** The same blocks that `encodeBlocks` gives. */
  *blocks(text: SegmentedText): Generator<WordBlock> {
    let first = 0;
    for (const { ranges } of this.#entries.get(text)!.windows) {
      const words = ranges.map((_, at) => first + at);
      yield { first, count: words.length, values: this.read([{ text, words }]) };
      first += words.length;
    }
  }
}

/** A user's text never goes to the cache, but its vectors are rounded as the cache's are. */
export async function* encodeBlocks(
  bert: Bert,
  encoder: Encoder,
  text: SegmentedText,
  layers: readonly number[],
  work: WorkOptions,
): AsyncGenerator<WordBlock> {
  const chunks = chunksOf(text, encoder);
  const total = sum(chunks.map(({ pieces }) => pieces.length));
  const advance = startTask("reading", total, "word pieces", work);
  let first = 0;
  for (const window of chunks) {
    const count = window.ranges.length;
    const size = count * encoder.config.hidden_size;
    const halves = new Uint16Array(layers.length * size);
    const parts = layers.map((layer, at) => [layer, halves.subarray(at * size)] as const);
    await poolWindows(bert, encoder, [{ window, firstRow: 0, layers: new Map(parts) }], advance);
    const values = new Float32Array(halves.length);
    decodeHalves(halves, values, 0);
    yield { first, count, values };
    first += count;
  }
}
