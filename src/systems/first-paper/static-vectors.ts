/** What the networks before BERT read: one vector for each word, and the features as numbers. */
import { z } from "zod";
import type { Token } from "../../document/model.js";
import { loadEncoder } from "../../neural/encoder/encoder.js";
import { encoderWord } from "../../neural/encoder/windows.js";
import { openPretrained } from "../../neural/transformer.js";
import type { ResolverContext } from "../resolver.js";
import { rankerOptionsSchema } from "./ranker.js";
import type { Table } from "./syntactic-features.js";

export const staticOptionsSchema = rankerOptionsSchema.extend({
  /** The checkpoint whose input table gives the word vectors. None of its blocks is run. */
  embeddings: z.string().min(1),
});

export interface StaticVectors {
  readonly width: number;
  readonly checksum: string;
  /** The same array for the same word, and zeros for no word. */
  of(token: Token | undefined, language: string): Float32Array;
}

/** The direction of the word's pieces' mean, at length 1 so that it does not drown the features. */
function staticVector(pieces: Float32Array, width: number): Float32Array {
  const total = new Float32Array(width);
  pieces.forEach((value, index) => (total[index % width]! += value));
  const length = Math.hypot(...total) || 1;
  return total.map((value) => value / length);
}

export async function openStaticVectors(
  embeddings: string,
  context: ResolverContext,
): Promise<StaticVectors> {
  const encoder = await loadEncoder({ ...context, encoder: embeddings });
  const [pretrained, width] = [await openPretrained(encoder), encoder.config.hidden_size];
  const [known, absent] = [new Map<string, Float32Array>(), new Float32Array(width)];
  return {
    width,
    checksum: encoder.checksum,
    of(token, language) {
      if (!token) return absent;
      const word = encoderWord(token, language);
      if (!known.has(word)) {
        const pieces = pretrained.embeddings("word", encoder.wordPieces.idsOf(word));
        known.set(word, staticVector(pieces, width));
      }
      return known.get(word)!;
    },
  };
}

/** A test stays 0 or 1, and a distance grows slowly. */
export function valuesOf<T>(table: Table<T>, item: T): Float32Array {
  return Float32Array.from(Object.values(table), (read) => Math.log2(1 + Number(read(item))));
}
