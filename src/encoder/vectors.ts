/** Each zero's and candidate's vectors. They stay on disk and are read a batch at a time. */
import type { Document, Zero } from "../document/model.js";
import type { WorkOptions } from "../support/progress.js";
import { type CacheEntry, cacheEntry, readLayers } from "./cache-entry.js";
import { fillCache } from "./embed.js";
import type { Encoder } from "./encoder.js";
import { decodeHalves } from "./half.js";
import { planDocument, type Query, type WindowStyle } from "./windows.js";

/** Where a vector goes: `values[offset]` for the first layer read, `layerStride` on for the next. */
export interface Destination {
  readonly values: Float32Array;
  readonly offset: number;
  readonly layerStride: number;
}

export interface VectorOptions extends WorkOptions, Omit<WindowStyle, "wordPieces"> {
  readonly layers: readonly number[];
}

export class Vectors {
  readonly width: number;
  readonly layers: readonly number[];
  readonly #places: ReadonlyMap<Zero, { entry: CacheEntry; rows: readonly number[] }>;
  #halves = new Uint16Array(0);

  private constructor(
    width: number,
    layers: readonly number[],
    places: ReadonlyMap<Zero, { entry: CacheEntry; rows: readonly number[] }>,
  ) {
    this.width = width;
    this.layers = layers;
    this.#places = places;
  }

  /** Encodes whatever the cache lacks. Fresh vectors are read back from it like any others. */
  static async open(
    encoder: Encoder,
    queries: ReadonlyMap<Document, readonly Query[]>,
    options: VectorOptions,
  ): Promise<Vectors> {
    const { layers } = options;
    const places = new Map<Zero, { entry: CacheEntry; rows: readonly number[] }>();
    const entries = [...queries].map(([document, asked]) => {
      const plan = planDocument(document, asked, { ...options, wordPieces: encoder.wordPieces });
      const entry = cacheEntry(encoder, plan.windows, layers, "stacked");
      asked.forEach(({ zero }, index) => places.set(zero, { entry, rows: plan.rows[index]! }));
      return entry;
    });
    await fillCache(encoder, entries, options);
    return new Vectors(encoder.config.hidden_size, layers, places);
  }

  /**
   * Decodes a zero's vectors straight into a batch. `destinationOf` is asked for vector 0, the word
   * before the gap; 1, the word after; and 2 onwards, the query's spans.
   */
  read(zero: Zero, destinationOf: (vector: number) => Destination): void {
    const { width } = this;
    const { entry, rows } = this.#places.get(zero)!;
    const first = rows.reduce((a, b) => Math.min(a, b));
    const size = (rows.reduce((a, b) => Math.max(a, b)) + 1 - first) * width;
    if (this.#halves.length < size) this.#halves = new Uint16Array(size);
    const halves = this.#halves.subarray(0, size);
    const destinations = rows.map((_, vector) => destinationOf(vector));
    readLayers(entry, first, halves, (layer) =>
      destinations.forEach(({ values, offset, layerStride }, vector) => {
        const start = (rows[vector]! - first) * width;
        decodeHalves(halves.subarray(start, start + width), values, offset + layer * layerStride);
      }),
    );
  }
}
