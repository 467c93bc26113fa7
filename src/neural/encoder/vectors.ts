/**
 * Reads cached vectors: of zeros and candidates, of word pieces, and of words. They stay on disk
 * until asked for.
 */
import { range, sum } from "es-toolkit";
import type { Document, Zero } from "../../document/model.js";
import type { PlainText } from "../../document/segmentation.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import { pieceLimit } from "./checkpoint.js";
import { chunksOf, type Tokenisation } from "./chunks.js";
import type { Bert, Encoder } from "./encoder.js";
import {
  cacheEntry,
  type CacheEntry,
  type Destination,
  fillCache,
  poolWindows,
  readRows,
} from "./vector-cache.js";
import { decodeHalves } from "./vector-file.js";
import {
  type PieceRange,
  planDocument,
  type Query,
  type Segment,
  segmentsOf,
  type Window,
  type WindowStyle,
} from "./windows.js";

// Each zero's and candidate's vectors. They stay on disk and are read a batch at a time.

export interface VectorOptions extends WorkOptions, Omit<WindowStyle, "wordPieces"> {
  readonly layers: readonly number[];
}

export class Vectors {
  readonly width: number;
  readonly layers: readonly number[];
  readonly #places: ReadonlyMap<Zero, { entry: CacheEntry; rows: readonly number[] }>;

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
    const { entry, rows } = this.#places.get(zero)!;
    readRows(entry, rows, destinationOf);
  }
}

// The state of every word piece in zeros' windows. They stay on disk and are read as needed.

/** A window as the encoder sees it: its segments, whose pieces are rows one after another. */
export interface SegmentedWindow {
  readonly segments: readonly Segment[];
  readonly rowCount: number;
  /** For each piece of the window, the row that has its state. */
  readonly rows: readonly number[];
}

interface Placement {
  /** The same object for all zeros that share a window. */
  readonly window: SegmentedWindow;
  /** The pieces of the word before the gap, of the word after, then of each of the query's spans. */
  readonly ranges: readonly PieceRange[];
}

function segmented({ pieces }: Window, limit: number): SegmentedWindow {
  const segments = segmentsOf(pieces, limit);
  let rowCount = 0;
  const rows = segments.flatMap(({ pieces: own, offset, owns }) => {
    const shift = rowCount - offset;
    rowCount += own.length;
    return range(...owns).map((piece) => piece + shift);
  });
  return { segments, rowCount, rows };
}

function pieceByPiece({ pieces }: Segment): Window {
  return { pieces, ranges: pieces.map((_, at) => [at, at + 1]) };
}

/** The files depend on the windows' text alone, so systems that ask for other spans share them. */
export class PieceStates {
  readonly #width: number;
  readonly #placements = new Map<Zero, Placement>();
  readonly #stored = new Map<SegmentedWindow, { entry: CacheEntry; firstRow: number }>();

  private constructor(width: number) {
    this.#width = width;
  }

  /** Encodes whatever the cache lacks. With no layers it only lays the windows out. */
  static async open(
    encoder: Encoder,
    queries: ReadonlyMap<Document, readonly Query[]>,
    layers: readonly number[],
    work: WorkOptions,
  ): Promise<PieceStates> {
    const states = new PieceStates(encoder.config.hidden_size);
    const entries = [...queries].map(([document, asked]) => {
      const plan = planDocument(document, asked, { wordPieces: encoder.wordPieces, marker: true });
      const windows = plan.windows.map((window) => segmented(window, pieceLimit(encoder.config)));
      const ranges = plan.windows.flatMap((window) => window.ranges);
      const owners = plan.windows.flatMap((window, at) => window.ranges.map(() => windows[at]!));
      plan.rows.forEach((rows, at) => {
        const placement = { window: owners[rows[0]!]!, ranges: rows.map((row) => ranges[row]!) };
        states.#placements.set(asked[at]!.zero, placement);
      });
      const inputs = windows.flatMap(({ segments }) => segments.map(pieceByPiece));
      const entry = cacheEntry(encoder, inputs, layers, "apart");
      let firstRow = 0;
      for (const window of windows) {
        states.#stored.set(window, { entry, firstRow });
        firstRow += window.rowCount;
      }
      return entry;
    });
    if (layers.length > 0) await fillCache(encoder, entries, work);
    return states;
  }

  placementOf(zero: Zero): Placement {
    return this.#placements.get(zero)!;
  }

  /** Calls `use` with each layer's [rows, width] states. */
  read(window: SegmentedWindow, use: (states: Float32Array, layerIndex: number) => void): void {
    const { entry, firstRow } = this.#stored.get(window)!;
    const layerStride = window.rowCount * this.#width;
    const values = new Float32Array(entry.files.length * layerStride);
    const rows = range(firstRow, firstRow + window.rowCount);
    readRows(entry, rows, (row) => ({ values, offset: row * this.#width, layerStride }));
    entry.files.forEach((_, at) =>
      use(values.subarray(at * layerStride, (at + 1) * layerStride), at),
    );
  }
}

// A vector for every word of a text, a chunk at a time: from the cache, or freshly encoded.

export interface WordBlock {
  /** The index of its first word in the text. */
  readonly first: number;
  readonly count: number;
  /** [layers, count, width] */
  readonly values: Float32Array;
}

/** Some words of one text. */
interface WordSelection {
  readonly text: PlainText;
  readonly words: readonly number[];
}

/** How a model reads plain text. */
export interface WordInput {
  readonly encoder: Encoder;
  readonly layers: readonly number[];
  readonly tokenisation: Tokenisation;
}

/** Corpus texts' vectors. They stay on disk and are read a batch at a time. */
export class WordVectors {
  readonly width: number;
  readonly layers: readonly number[];
  readonly #entries: ReadonlyMap<PlainText, CacheEntry>;

  private constructor(
    width: number,
    layers: readonly number[],
    entries: ReadonlyMap<PlainText, CacheEntry>,
  ) {
    this.width = width;
    this.layers = layers;
    this.#entries = entries;
  }

  static async open(
    { encoder, layers, tokenisation }: WordInput,
    texts: Iterable<PlainText>,
    work: WorkOptions,
  ): Promise<WordVectors> {
    const entries = new Map<PlainText, CacheEntry>();
    for (const text of new Set(texts)) {
      entries.set(
        text,
        cacheEntry(encoder, chunksOf(text, encoder, tokenisation), layers, "apart"),
      );
    }
    await fillCache(encoder, [...entries.values()], work);
    return new WordVectors(encoder.config.hidden_size, layers, entries);
  }

  /** [layers, words, width], the selections' words one after another, in an array from `allocate`. */
  read(
    selections: readonly WordSelection[],
    allocate = (size: number): Float32Array => new Float32Array(size),
  ): Float32Array {
    const { width } = this;
    const stride = width * sum(selections.map(({ words }) => words.length));
    const values = allocate(this.layers.length * stride);
    let offset = 0;
    for (const { text, words } of selections) {
      readRows(this.#entries.get(text)!, words, (row) => ({
        values,
        offset: offset + row * width,
        layerStride: stride,
      }));
      offset += words.length * width;
    }
    return values;
  }

  /** The same blocks that `encodeBlocks` gives. */
  *blocks(text: PlainText): Generator<WordBlock> {
    let first = 0;
    for (const { ranges } of this.#entries.get(text)!.windows) {
      const words = ranges.map((_, at) => first + at);
      yield { first, count: words.length, values: this.read([{ text, words }]) };
      first += words.length;
    }
  }
}

/** Chunks are encoded in groups of about this many pieces, so that short texts share a call. */
const PIECES_PER_GROUP = 2000;

/**
 * The blocks of each text in turn, with that text's index. A user's text never goes to the cache,
 * but its vectors are rounded as the cache's are.
 */
export async function* encodeBlocks(
  bert: Bert,
  { encoder, layers, tokenisation }: WordInput,
  texts: readonly PlainText[],
  work: WorkOptions,
): AsyncGenerator<[text: number, block: WordBlock]> {
  const chunks = texts.flatMap((text, index) => {
    let words = 0;
    return chunksOf(text, encoder, tokenisation).map((window) => ({
      index,
      window,
      first: (words += window.ranges.length) - window.ranges.length,
    }));
  });
  const sizeOf = (some: typeof chunks): number =>
    sum(some.map(({ window }) => window.pieces.length));
  const advance = startTask("reading", sizeOf(chunks), "word pieces", work);
  while (chunks.length > 0) {
    const group: typeof chunks = [];
    while (chunks.length > 0 && sizeOf(group) < PIECES_PER_GROUP) group.push(chunks.shift()!);
    const jobs = group.map(({ window }) => {
      const size = window.ranges.length * encoder.config.hidden_size;
      const halves = new Uint16Array(layers.length * size);
      const parts = layers.map((layer, at) => [layer, halves.subarray(at * size)] as const);
      return { window, firstRow: 0, layers: new Map(parts), halves };
    });
    await poolWindows(bert, encoder, jobs, advance);
    for (const [at, { index, window, first }] of group.entries()) {
      const values = new Float32Array(jobs[at]!.halves.length);
      decodeHalves(jobs[at]!.halves, values, 0);
      yield [index, { first, count: window.ranges.length, values }];
    }
  }
}
