/** A checkpoint's own numbers, read from its file a tensor or some rows at a time. */
import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../support/errors.js";
import { type NamedArray, readTensorTable } from "../support/safetensors.js";
import { locate, WEIGHTS_FILE } from "./checkpoint.js";
import type { Encoder } from "./encoder.js";

export interface Pretrained {
  tensor(name: string): NamedArray;
  /** [ids, width]: rows of one of the input tables. */
  embeddings(table: "word" | "position" | "token_type", ids: readonly number[]): Float32Array;
}

export async function openPretrained(encoder: Encoder): Promise<Pretrained> {
  if (encoder.format === "onnx") {
    throw new InputError(`${encoder.name} is an ONNX export, and this system needs its weights`);
  }
  const path = join(encoder.folder, WEIGHTS_FILE);
  const tensors = await readTensorTable(path);
  const read = (offsets: readonly number[], bytes: number): Float32Array => {
    const values = new Float32Array((offsets.length * bytes) / Float32Array.BYTES_PER_ELEMENT);
    const descriptor = openSync(path, "r");
    try {
      offsets.forEach((offset, at) => readSync(descriptor, values, at * bytes, bytes, offset));
    } finally {
      closeSync(descriptor);
    }
    return values;
  };
  return {
    tensor(name) {
      const { shape, offset, length } = locate(tensors, name);
      return { shape, values: read([offset], length) };
    },
    embeddings(table, ids) {
      const { shape, offset, length } = locate(tensors, `embeddings.${table}_embeddings.weight`);
      const bytes = length / shape[0]!;
      return read(
        ids.map((id) => offset + id * bytes),
        bytes,
      );
    },
  };
}
