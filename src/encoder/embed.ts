/** Fills the vector cache: encodes what it lacks, and writes each document's files. */
import { sum } from "../support/collections.js";
import { requireFreeSpace } from "../support/disk-space.js";
import { cachePath } from "../support/paths.js";
import { startTask, warn, type WorkOptions } from "../support/progress.js";
import { type Bert, openBert } from "./bert.js";
import type { CacheEntry } from "./cache-entry.js";
import type { Encoder } from "./encoder.js";
import { type PoolingJob, poolWindows } from "./pooling.js";
import { inspectVectorFile, writeVectorFile } from "./vector-file.js";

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
    for (const file of files) {
      const layers = file.holds.map((layer) => outputs[entry]!.get(layer)!);
      await writeVectorFile(file, layers);
    }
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
  const bert = await openBert(encoder, missing[0]!.files.at(-1)!.holds.at(-1)!);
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
