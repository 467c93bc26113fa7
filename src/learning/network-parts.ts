/** Dense layers and dropout over named weights, for networks that are differentiated automatically. */
import type { Tensor } from "@tensorflow/tfjs";
import { sum } from "../support/collections.js";
import type { Random } from "../support/random.js";
import { inputTimes, matMul } from "./differentiable.js";
import { drawn, dropoutMask, filled, type NamedEntry } from "./initialisers.js";
import type { Matrix } from "./kernels.js";
import type { Weights } from "./parameters.js";
import type { TensorFlow } from "./tensorflow.js";

/** One pass through a network. */
export interface Pass {
  readonly tensorFlow: TensorFlow;
  readonly weights: Weights;
  /** Present while training. */
  readonly dropout?: { readonly rate: number; readonly random: Random };
}

export function denseWeights(
  name: string,
  inputs: number,
  outputs: number,
  random: Random,
): NamedEntry[] {
  return [drawn(`${name}.weight`, inputs, outputs, random), filled(`${name}.bias`, 1, outputs)];
}

/** `fixed` says that nothing trained comes before `input`, which spares its gradient. */
export function dense(
  { tensorFlow, weights }: Pass,
  name: string,
  input: Matrix,
  fixed = false,
): Matrix {
  const product = (fixed ? inputTimes : matMul)(tensorFlow, input, weights[`${name}.weight`]!);
  return product.add(weights[`${name}.bias`]!);
}

export function drop<T extends Tensor>({ tensorFlow: { tf }, dropout }: Pass, input: T): T {
  if (!dropout?.rate) return input;
  return input.mul(tf.tensor(dropoutMask(input.size, dropout.rate, dropout.random), input.shape));
}

/** Arrays end to end. */
export function joined(parts: readonly Float32Array[]): Float32Array {
  const whole = new Float32Array(sum(parts.map(({ length }) => length)));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
