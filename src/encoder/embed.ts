/** Fills the vector cache: encodes windows, averages their ranges, and writes a file a document. */
import { range, sum } from "../support/collections.js";
import { requireFreeSpace } from "../support/files.js";
import { sha256 } from "../support/hash.js";
import { cachePath } from "../support/paths.js";
import { startTask, warn, type WorkOptions } from "../support/progress.js";
import { type Bert, type LayerStates, openBert, packByLength } from "./bert.js";
import type { Encoder } from "./encoder.js";
import { encodeHalves } from "./half.js";
import { segmentsOf, stitch } from "./segments.js";
import { inspectVectorFile, VECTOR_VERSION, type VectorFile } from "./vector-file.js";
import { writeVectorFile } from "./vector-file.js";
import type { DocumentPlan, PieceRange } from "./windows.js";

export interface CacheEntry extends VectorFile {
  readonly plan: DocumentPlan;
}

/** Documents are encoded in groups of about this many pieces: some seconds' work, 100 MB of states. */
const PIECES_PER_GROUP = 3000;

/**
 * The file's name hashes all that changes its vectors: model, precision, pieces and ranges. Another
 * way to quantise is another precision, and needs a name of its own.
 */
export function cacheEntry(encoder: Encoder, plan: DocumentPlan): CacheEntry {
  const key = sha256(JSON.stringify([encoder.checksum, encoder.precision, plan.windows]));
  const folder = `v${VECTOR_VERSION}-${encoder.checksum.slice(0, 12)}-${encoder.precision}`;
  const path = cachePath("vectors", folder, `${key.slice(0, 32)}.f16`);
  return { path, plan, rows: plan.rowCount, width: encoder.config.hidden_size };
}

function pieceCount({ plan }: CacheEntry): number {
  return sum(plan.windows.map((window) => window.pieces.length));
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

async function embedGroup(
  bert: Bert,
  entries: readonly CacheEntry[],
  { depth, limit }: { depth: number; limit: number },
  advance: (pieces: number) => Promise<void>,
): Promise<void> {
  const outputs = entries.map(({ rows, width }) =>
    range(0, depth).map(() => new Uint16Array(rows * width)),
  );
  const jobs = entries.flatMap(({ plan, width }, entry) => {
    let rows = 0;
    return plan.windows.map((window) => {
      const firstRow = rows;
      rows += window.ranges.length;
      return { ...window, firstRow, width, layers: outputs[entry]! };
    });
  });
  for (const call of packByLength(jobs.map((job) => job.pieces.length))) {
    const members = call.map((index) => jobs[index]!);
    const segments = members.map((job) => segmentsOf(job.pieces, limit));
    const states = await bert.run(segments.flat().map((segment) => segment.pieces));
    members.forEach(({ ranges, firstRow, width, layers }, member) => {
      const own: LayerStates[] = states.splice(0, segments[member]!.length);
      const vector = new Float32Array(width);
      layers.forEach((halves, layer) => {
        const ofLayer = own.map((segment) => segment[layer]!);
        const whole = stitch(segments[member]!, ofLayer, width);
        ranges.forEach((pieces, row) => {
          average(whole, pieces, vector);
          encodeHalves(vector, halves, (firstRow + row) * width);
        });
      });
    });
    await advance(sum(members.map((job) => job.pieces.length)));
  }
  for (const [index, entry] of entries.entries()) await writeVectorFile(entry, outputs[index]!);
}

async function findMissing(
  entries: readonly CacheEntry[],
  layers: readonly number[],
  work: WorkOptions,
): Promise<CacheEntry[]> {
  const distinct = new Map(entries.map((entry) => [entry.path, entry]));
  const advance = startTask("checking cached vectors", distinct.size, "documents", work);
  const missing: CacheEntry[] = [];
  for (const entry of distinct.values()) {
    const state = entry.rows === 0 ? "ready" : inspectVectorFile(entry, layers);
    if (state === "corrupt") warn(work, `rebuilding the damaged cache entry ${entry.path}`);
    if (state !== "ready") missing.push(entry);
    await advance();
  }
  return missing;
}

/** Makes sure that each entry holds `layers`. Blocks above the highest of them are not run. */
export async function fillCache(
  encoder: Encoder,
  entries: readonly CacheEntry[],
  layers: readonly number[],
  work: WorkOptions,
): Promise<void> {
  const missing = await findMissing(entries, layers, work);
  if (missing.length === 0) return;
  const depth = Math.max(...layers);
  const bytes = sum(missing.map(({ rows, width }) => 2 * rows * width * depth));
  await requireFreeSpace(cachePath("vectors"), bytes, "caching these vectors");
  const bert = await openBert(encoder, depth);
  try {
    const advance = startTask("embedding", sum(missing.map(pieceCount)), "word pieces", work);
    const shape = { depth, limit: encoder.config.max_position_embeddings };
    let group: CacheEntry[] = [];
    for (const entry of missing) {
      // Another process that shares the cache may have got here first.
      if (inspectVectorFile(entry, layers) === "ready") await advance(pieceCount(entry));
      else group.push(entry);
      if (sum(group.map(pieceCount)) < PIECES_PER_GROUP && entry !== missing.at(-1)) continue;
      await embedGroup(bert, group, shape, advance);
      group = [];
    }
  } finally {
    await bert.release();
  }
}
