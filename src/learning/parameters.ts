/** A network's named weights while Adam trains them. */
import type { Scalar } from "@tensorflow/tfjs";
import type { NamedArray } from "../support/safetensors.js";
import { type Matrix, type Parameter, type Slot, SLOTS } from "./kernels.js";
import type { TensorFlow } from "./tensorflow.js";

export type Weights = Readonly<Record<string, Matrix>>;

/** One learning rate, or one for each weight's name. */
export type Rate = number | ((name: string) => number);

/** Tensors for the caller to dispose of. Every array must have two dimensions. */
export function toWeights({ tf }: TensorFlow, arrays: ReadonlyMap<string, NamedArray>): Weights {
  const matrices = [...arrays].map(([name, { shape, values }]) => [
    name,
    tf.tensor2d(values, shape as [number, number]),
  ]);
  return Object.fromEntries(matrices);
}

export class Parameters {
  readonly #tensorFlow: TensorFlow;
  readonly #parameters = new Map<string, Parameter>();
  #steps = 0;

  constructor(tensorFlow: TensorFlow, initial: ReadonlyMap<string, NamedArray>) {
    this.#tensorFlow = tensorFlow;
    for (const [name, matrix] of Object.entries(toWeights(tensorFlow, initial))) {
      this.#parameters.set(name, tensorFlow.kernels.parameter(matrix));
      matrix.dispose();
    }
  }

  /** How many updates there have been. */
  get steps(): number {
    return this.#steps;
  }

  /** The current weights, as tensors for the caller to dispose of. */
  read(slot?: Slot): Weights {
    return Object.fromEntries([...this.#parameters].map(([name, own]) => [name, own.read(slot)]));
  }

  /** One Adam step. It disposes of the gradients; a weight without one stays as it is. */
  update(gradients: Weights, rate: Rate): void {
    const number = ++this.#steps;
    for (const [name, gradient] of Object.entries(gradients)) {
      const step = { rate: typeof rate === "number" ? rate : rate(name), number };
      this.#parameters.get(name)!.update(gradient, step);
    }
    this.#tensorFlow.tf.dispose(gradients);
  }

  /** One Adam step down `objective`, by automatic differentiation. It must use every weight. */
  descend(objective: (weights: Weights) => Scalar, rate: Rate): void {
    const { tf } = this.#tensorFlow;
    const gradients = tf.tidy(() => {
      const weights = this.read();
      const found = tf.grads(() => objective(weights))(Object.values(weights));
      return Object.fromEntries(Object.keys(weights).map((name, at) => [name, found[at]!]));
    });
    this.update(gradients as Weights, rate);
  }

  snapshot(slot?: Slot): Map<string, NamedArray> {
    const weights = this.read(slot);
    const arrays = Object.entries(weights).map(([name, matrix]): [string, NamedArray] => [
      name,
      { shape: matrix.shape, values: new Float32Array(matrix.dataSync()) },
    ]);
    this.#tensorFlow.tf.dispose(weights);
    return new Map(arrays);
  }

  /** Goes back to each slot's snapshot, taken after this many updates. */
  restore(snapshots: Readonly<Record<Slot, ReadonlyMap<string, NamedArray>>>, steps: number): void {
    this.#steps = steps;
    for (const slot of SLOTS) {
      const matrices = toWeights(this.#tensorFlow, snapshots[slot]);
      for (const [name, parameter] of this.#parameters) parameter.write(slot, matrices[name]!);
      this.#tensorFlow.tf.dispose(matrices);
    }
  }

  dispose(): void {
    for (const parameter of this.#parameters.values()) parameter.dispose();
  }
}
