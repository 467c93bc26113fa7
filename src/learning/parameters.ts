/** A network's named weights while Adam trains them. */
import type { Scalar } from "@tensorflow/tfjs";
import type { NamedArray } from "../support/safetensors.js";
import type { Matrix, Parameter } from "./kernels.js";
import type { TensorFlow } from "./tensorflow.js";

export type Weights = Readonly<Record<string, Matrix>>;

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
  read(): Weights {
    return Object.fromEntries([...this.#parameters].map(([name, value]) => [name, value.read()]));
  }

  /** One Adam step. It disposes of the gradients; a weight without one stays as it is. */
  update(gradients: Weights, rate: number): void {
    const step = { rate, number: ++this.#steps };
    for (const [name, gradient] of Object.entries(gradients)) {
      this.#parameters.get(name)!.update(gradient, step);
    }
    this.#tensorFlow.tf.dispose(gradients);
  }

  /** One Adam step down `objective`, by automatic differentiation. It must use every weight. */
  descend(objective: (weights: Weights) => Scalar, rate: number): void {
    const { tf } = this.#tensorFlow;
    const gradients = tf.tidy(() => {
      const weights = this.read();
      const found = tf.grads(() => objective(weights))(Object.values(weights));
      return Object.fromEntries(Object.keys(weights).map((name, at) => [name, found[at]!]));
    });
    this.update(gradients as Weights, rate);
  }

  snapshot(): Map<string, NamedArray> {
    const weights = this.read();
    const arrays = Object.entries(weights).map(([name, matrix]): [string, NamedArray] => [
      name,
      { shape: matrix.shape, values: Float32Array.from(matrix.dataSync()) },
    ]);
    this.#tensorFlow.tf.dispose(weights);
    return new Map(arrays);
  }

  dispose(): void {
    for (const parameter of this.#parameters.values()) parameter.dispose();
  }
}
