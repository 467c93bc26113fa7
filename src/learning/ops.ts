/**
 * The operations that a small network is written in, once, for two uses: TensorFlow trains it
 * (ops-training.ts), and ONNX Runtime runs it where there is no TensorFlow (ops-inference.ts).
 */
import type { Random } from "../support/random.js";
import type { NamedArray } from "../support/safetensors.js";
import { drawn, filled } from "./initialisers.js";

/** Every value is a matrix. */
export interface Ops<T> {
  input(name: string): T;
  weight(name: string): T;
  matMul(a: T, b: T): T;
  /** A term of one row is added to every row. */
  add(first: T, ...others: T[]): T;
  multiply(a: T, b: T): T;
  relu(a: T): T;
  softmax(a: T): T;
  /** The rows that the input of this name lists. */
  gather(matrix: T, rows: string): T;
  reshape(a: T, columns: number): T;
  /** It does nothing outside training. */
  dropout(a: T): T;
}

export type Network<Output extends string> = <T>(ops: Ops<T>) => Record<Output, T>;

/** A network's inputs by name: matrices, and lists of rows. */
export type Feeds = Readonly<Record<string, NamedArray | Int32Array>>;

export type Arrays = ReadonlyMap<string, NamedArray>;

export function dense<T>(ops: Ops<T>, input: T, name: string): T {
  return ops.add(ops.matMul(input, ops.weight(name)), ops.weight(`${name}.bias`));
}

/** Of the encoder's vectors, and how many of its layers are mixed. */
export interface InputShape {
  readonly width: number;
  readonly layers: number;
}

/** The encoder's layers, mixed by learned shares into [words, width]. One layer needs no mix. */
export function layerMix<T>(ops: Ops<T>, { width, layers }: InputShape): T {
  if (layers === 1) return ops.input("layers");
  return ops.reshape(ops.matMul(ops.softmax(ops.weight("mix")), ops.input("layers")), width);
}

export function mixShapes({ layers }: InputShape): Record<string, [number, number]> {
  return layers === 1 ? {} : { mix: [1, layers] };
}

/** `values` is [layers, words, width]. */
export function layersFeed(values: Float32Array, { width, layers }: InputShape): Feeds {
  const rows = layers === 1 ? values.length / width : layers;
  return { layers: { shape: [rows, values.length / rows], values } };
}

/** Glorot's weights of these shapes. A matrix of one row, such as a bias, starts at 0. */
export function initialArrays(
  shapes: Readonly<Record<string, readonly [rows: number, columns: number]>>,
  random: Random,
): Arrays {
  const arrays = Object.entries(shapes).map(([name, [rows, columns]]) =>
    rows === 1 ? filled(name, rows, columns) : drawn(name, rows, columns, random),
  );
  return new Map(arrays);
}
