/** Fills the vector cache: encodes what it lacks, and writes each document's files. */
import { range, sum } from "es-toolkit";
import { requireFreeSpace } from "../../support/cache.js";
import { withLock } from "../../support/files.js";
import { sha256 } from "../../support/hash.js";
import { cachePath } from "../../support/paths.js";
import { startTask, warn, type WorkOptions } from "../../support/progress.js";
import { openBert, packByLength } from "./bert.js";
import { pieceLimit } from "./checkpoint.js";
import type { Bert, Encoder } from "./encoder.js";
import {
  decodeHalves,
  encodeHalves,
  inspectVectorFile,
  VECTOR_VERSION,
  type VectorFile,
  VectorReader,
  writeVectorFile,
} from "./vector-file.js";
import { type PieceRange, segmentsOf, stitch, type Window } from "./windows.js";

// Where a document's vectors lie in the cache.

/**
 * `stacked` keeps all layers up to the highest wanted in one file, since a sweep will want them.
 * `apart` keeps only those wanted, a file each, for vectors too many to keep at every layer.
 */
type Storage = "stacked" | "apart";

interface CacheFile extends VectorFile {
  /** The encoder's layers that are written to it, in order. */
  readonly holds: readonly number[];
  /** The places in it, from 1, of the layers that are wanted. */
  readonly wanted: readonly number[];
}

export interface CacheEntry {
  readonly windows: readonly Window[];
  /** One for each range of each window. */
  readonly rows: number;
  readonly files: readonly CacheFile[];
}

/**
 * A file's name hashes all that changes its vectors: model, precision, pieces and ranges. Another
 * way to quantise is another precision, and needs a name of its own.
 */
export function cacheEntry(
  encoder: Encoder,
  windows: readonly Window[],
  layers: readonly number[],
  storage: Storage,
): CacheEntry {
  const key = sha256(JSON.stringify([encoder.checksum, encoder.precision, windows])).slice(0, 32);
  const folder = `v${VECTOR_VERSION}-${encoder.checksum.slice(0, 12)}-${encoder.precision}`;
  const rows = sum(windows.map(({ ranges }) => ranges.length));
  const file = (name: string, holds: number[], wanted: readonly number[]): CacheFile => {
    const path = cachePath("vectors", folder, `${name}.f16`);
    return { path, rows, width: encoder.config.hidden_size, holds, wanted };
  };
  const files =
    storage === "stacked" && encoder.format !== "onnx"
      ? [file(key, range(1, Math.max(...layers) + 1), layers)]
      : layers.map((layer) => file(`${key}-layer${layer}`, [layer], [1]));
  return { windows, rows, files };
}

/** Where a vector goes: `values[offset]` for the first layer read, `layerStride` on for the next. */
export interface Destination {
  readonly values: Float32Array;
  readonly offset: number;
  readonly layerStride: number;
}

/** Reused, since training reads many small batches. */
let scratch = new Uint16Array(0);

/** Decodes these rows of each wanted layer straight to where they are needed. */
export function readRows(
  { files }: CacheEntry,
  rows: readonly number[],
  destinationOf: (index: number) => Destination,
): void {
  if (rows.length === 0) return;
  const { width } = files[0]!;
  const first = rows.reduce((a, b) => Math.min(a, b));
  const size = (rows.reduce((a, b) => Math.max(a, b)) + 1 - first) * width;
  if (scratch.length < size) scratch = new Uint16Array(size);
  const halves = scratch.subarray(0, size);
  const destinations = rows.map((_, index) => destinationOf(index));
  let layer = 0;
  for (const file of files) {
    VectorReader.use(file, (reader) => {
      for (const place of file.wanted) {
        reader.read(place, first, halves);
        destinations.forEach(({ values, offset, layerStride }, index) => {
          const start = (rows[index]! - first) * width;
          decodeHalves(halves.subarray(start, start + width), values, offset + layer * layerStride);
        });
        layer++;
      }
    });
  }
}

// Encodes windows, and averages the states of each of their ranges.

/** A window, and where its rows go: from `firstRow` on, in each layer's [rows, width] halves. */
interface PoolingJob {
  readonly window: Window;
  readonly firstRow: number;
  readonly layers: ReadonlyMap<number, Uint16Array>;
}

function average(states: Float32Array, [start, end]: PieceRange, into: Float32Array): void {
  const width = into.length;
  into.set(states.subarray(start * width, (start + 1) * width));
  if (end - start === 1) return;
  for (let offset = (start + 1) * width; offset < end * width; offset += width) {
    for (let unit = 0; unit < width; unit++) into[unit]! += states[offset + unit]!;
  }
  for (let unit = 0; unit < width; unit++) into[unit]! /= end - start;
}

export async function poolWindows(
  bert: Bert,
  { config }: Encoder,
  jobs: readonly PoolingJob[],
  advance: (pieces: number) => Promise<void>,
): Promise<void> {
  const width = config.hidden_size;
  const vector = new Float32Array(width);
  for (const call of packByLength(jobs.map(({ window }) => window.pieces.length))) {
    const members = call.map((index) => jobs[index]!);
    const segments = members.map(({ window }) => segmentsOf(window.pieces, pieceLimit(config)));
    const secondFrom = members.flatMap(({ window }, member) =>
      segments[member]!.map(({ offset }) => window.secondFrom && window.secondFrom - offset),
    );
    const sequences = segments.flat().map(({ pieces }) => pieces);
    const states = await bert.run(sequences, secondFrom);
    members.forEach(({ window, firstRow, layers }, member) => {
      const own = states.splice(0, segments[member]!.length);
      for (const [layer, halves] of layers) {
        const ofLayer = own.map((segment) => segment[layer - 1]!);
        const whole = stitch(segments[member]!, ofLayer, width);
        window.ranges.forEach((pieces, row) => {
          average(whole, pieces, vector);
          encodeHalves(vector, halves, (firstRow + row) * width);
        });
      }
    });
    await advance(sum(members.map(({ window }) => window.pieces.length)));
  }
}

/** Documents are encoded in groups of about this many pieces: some seconds' work, 100 MB of states. */
const PIECES_PER_GROUP = 3000;

function pieceCount({ windows }: CacheEntry): number {
  return sum(windows.map((window) => window.pieces.length));
}

async function embedGroup(
  bert: Bert,
  encoder: Encoder,
  entries: readonly CacheEntry[],
  advance: (pieces: number) => Promise<void>,
): Promise<void> {
  const outputs = entries.map(({ files, rows }) => {
    const size = rows * encoder.config.hidden_size;
    const layers = files.flatMap(({ holds }) => holds);
    return new Map(layers.map((layer) => [layer, new Uint16Array(size)]));
  });
  const jobs = entries.flatMap(({ windows }, entry) => {
    let rows = 0;
    return windows.map((window): PoolingJob => {
      const firstRow = rows;
      rows += window.ranges.length;
      return { window, firstRow, layers: outputs[entry]! };
    });
  });
  await poolWindows(bert, encoder, jobs, advance);
  for (const [entry, { files }] of entries.entries()) {
    // Another process may be writing it with more layers, and would lose them. The wait is short.
    await withLock(files[0]!.path, { onWarning() {} }, async () => {
      if (isReady(entries[entry]!)) return;
      for (const file of files) {
        const layers = file.holds.map((layer) => outputs[entry]!.get(layer)!);
        await writeVectorFile(file, layers);
      }
    });
  }
}

function isReady({ files, rows }: CacheEntry, work?: WorkOptions): boolean {
  if (rows === 0) return true;
  return files.every((file) => {
    const state = inspectVectorFile(file, file.wanted);
    if (work && state === "corrupt") warn(work, `rebuilding the damaged cache entry ${file.path}`);
    return state === "ready";
  });
}

async function findMissing(
  entries: readonly CacheEntry[],
  work: WorkOptions,
): Promise<CacheEntry[]> {
  const distinct = new Map(entries.map((entry) => [entry.files[0]!.path, entry]));
  const advance = startTask("checking cached vectors", distinct.size, "documents", work);
  const missing: CacheEntry[] = [];
  for (const entry of distinct.values()) {
    if (!isReady(entry, work)) missing.push(entry);
    await advance();
  }
  return missing;
}

/** Makes sure that each entry's files are there. Blocks above the highest layer are not run. */
export async function fillCache(
  encoder: Encoder,
  entries: readonly CacheEntry[],
  work: WorkOptions,
): Promise<void> {
  const missing = await findMissing(entries, work);
  if (missing.length === 0) return;
  const files = missing.flatMap((entry) => entry.files);
  const bytes = sum(files.map(({ rows, width, holds }) => 2 * rows * width * holds.length));
  await requireFreeSpace(cachePath("vectors"), bytes, "caching these vectors");
  const layers = missing[0]!.files.flatMap(({ holds }) => holds);
  const bert = await openBert(encoder, layers.at(-1)!, layers);
  try {
    const advance = startTask("embedding", sum(missing.map(pieceCount)), "word pieces", work);
    let group: CacheEntry[] = [];
    for (const entry of missing) {
      // Another process that shares the cache may have got here first.
      if (isReady(entry)) await advance(pieceCount(entry));
      else group.push(entry);
      if (sum(group.map(pieceCount)) < PIECES_PER_GROUP && entry !== missing.at(-1)) continue;
      await embedGroup(bert, encoder, group, advance);
      group = [];
    }
  } finally {
    await bert.release();
  }
}
