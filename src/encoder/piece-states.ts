/** The state of every word piece in zeros' windows. They stay on disk and are read as needed. */
import type { Document, Zero } from "../document/model.js";
import { range } from "../support/collections.js";
import type { WorkOptions } from "../support/progress.js";
import { type CacheEntry, cacheEntry, readLayers } from "./cache-entry.js";
import { pieceLimit } from "./checkpoint.js";
import { fillCache } from "./embed.js";
import type { Encoder } from "./encoder.js";
import { decodeHalves } from "./half.js";
import { type Segment, segmentsOf } from "./segments.js";
import { type PieceRange, planDocument, type Query, type Window } from "./windows.js";

/** A window as the encoder sees it: its segments, whose pieces are rows one after another. */
export interface SegmentedWindow {
  readonly segments: readonly Segment[];
  readonly rowCount: number;
  /** For each piece of the window, the row that has its state. */
  readonly rows: readonly number[];
}

export interface Placement {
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

  /** Calls `use` with each layer's [rows, width] states, in an array that the next call reuses. */
  read(window: SegmentedWindow, use: (states: Float32Array, layerIndex: number) => void): void {
    const { entry, firstRow } = this.#stored.get(window)!;
    const halves = new Uint16Array(window.rowCount * this.#width);
    const states = new Float32Array(halves.length);
    readLayers(entry, firstRow, halves, (layer) => {
      decodeHalves(halves, states, 0);
      use(states, layer);
    });
  }
}
