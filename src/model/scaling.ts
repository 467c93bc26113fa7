/**
 * Gives each of the encoder's dimensions the same mean and spread. One or two of them are 50 times
 * the size of the rest, and under dropout their noise would drown the others.
 */
import { range } from "es-toolkit";
import type { PlainText } from "../document/segmentation.js";
import type { WordBlock, WordVectors } from "../neural/encoder/vectors.js";
import type { InputShape } from "../neural/ops.js";
import type { NamedArray } from "../neural/safetensors.js";

/** Each is [layers, width]. */
export type Scaling = Readonly<Record<"means" | "factors", NamedArray>>;

export type Vectors = Pick<WordVectors, "read" | "blocks">;

const SPREAD = 0.5;
/** Keeps a dimension that hardly varies from being blown up. */
const LEAST_DEVIATION = 0.05;
const SAMPLE = { texts: 500, words: 40 };

export function noScaling({ layers, width }: InputShape): Scaling {
  const filled = (value: number): NamedArray => ({
    shape: [layers, width],
    values: new Float32Array(layers * width).fill(value),
  });
  return { means: filled(0), factors: filled(1) };
}

export function fitScaling(
  vectors: Vectors,
  texts: readonly PlainText[],
  shape: InputShape,
): Scaling {
  const { layers, width } = shape;
  const sample = texts.filter((_, at) => at % Math.ceil(texts.length / SAMPLE.texts) === 0);
  const values = vectors.read(
    sample.map((text) => ({ text, words: range(Math.min(SAMPLE.words, text.words.length)) })),
  );
  const words = values.length / (layers * width);
  const scaling = noScaling(shape);
  for (let column = 0; words > 0 && column < layers * width; column++) {
    const first = Math.floor(column / width) * words * width + (column % width);
    let [mean, square] = [0, 0];
    for (let word = 0; word < words; word++) {
      const value = values[first + word * width]!;
      mean += value / words;
      square += value ** 2 / words;
    }
    scaling.means.values[column] = mean;
    scaling.factors.values[column] = SPREAD / Math.sqrt(square - mean ** 2 + LEAST_DEVIATION ** 2);
  }
  return scaling;
}

/** In place. `values` is [layers, words, width]. */
function scale(values: Float32Array, { means, factors }: Scaling): Float32Array {
  const [layers, width] = means.shape as [number, number];
  const [less, times] = [means.values, factors.values];
  for (let at = 0; at < values.length;) {
    const first = Math.floor(at / (values.length / layers)) * width;
    for (let column = first; column < first + width; column++, at++)
      values[at] = (values[at]! - less[column]!) * times[column]!;
  }
  return values;
}

export function scaledBlock(block: WordBlock, scaling: Scaling): WordBlock {
  return { ...block, values: scale(block.values, scaling) };
}

/** What `read` returns lasts until the next call. */
export function scaled(vectors: Vectors, scaling: Scaling): Vectors {
  // A new array for every step sets off so many full garbage collections that training takes twice as long.
  let kept = new Float32Array(0);
  const reused = (size: number): Float32Array =>
    (kept.length < size ? (kept = new Float32Array(2 * size)) : kept).subarray(0, size);
  return {
    read: (selections) => scale(vectors.read(selections, reused), scaling),
    *blocks(text) {
      for (const block of vectors.blocks(text)) yield scaledBlock(block, scaling);
    },
  };
}
