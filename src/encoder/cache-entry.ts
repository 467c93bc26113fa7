/** Where a document's vectors lie in the cache. */
import { range, sum } from "../support/collections.js";
import { sha256 } from "../support/hash.js";
import { cachePath } from "../support/paths.js";
import type { Encoder } from "./encoder.js";
import { VECTOR_VERSION, type VectorFile, VectorReader } from "./vector-file.js";
import type { Window } from "./windows.js";

/**
 * `stacked` keeps all layers up to the highest wanted in one file, since a sweep will want them.
 * `apart` keeps only those wanted, a file each, for vectors too many to keep at every layer.
 */
export type Storage = "stacked" | "apart";

export interface CacheFile extends VectorFile {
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

/** Fills `halves` with rows from `firstRow` on, for each wanted layer in turn, and calls `use`. */
export function readLayers(
  { files }: CacheEntry,
  firstRow: number,
  halves: Uint16Array,
  use: (layerIndex: number) => void,
): void {
  let index = 0;
  for (const file of files) {
    VectorReader.use(file, (reader) => {
      for (const place of file.wanted) {
        reader.read(place, firstRow, halves);
        use(index++);
      }
    });
  }
}
