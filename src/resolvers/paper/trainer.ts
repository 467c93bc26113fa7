import type { Matrix, Parameter } from "../../learning/kernels.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { sum } from "../../support/collections.js";
import type { Random } from "../../support/random.js";
import type { NamedArray } from "../../support/safetensors.js";
import type { Batch } from "./inputs.js";
import { zeroLoss } from "./loss.js";
import { forward, type Weights } from "./network.js";
import type { PaperOptions } from "./options.js";

export function toMatrix({ tf }: TensorFlow, { shape, values }: NamedArray): Matrix {
  return tf.tensor2d(values, shape as [number, number]);
}

/** A batch's scores, one list for each zero. */
export function scoresByZero(scores: Matrix, { sizes }: Batch): number[][] {
  const flat = Array.from(scores.dataSync());
  return sizes.map((size) => flat.splice(0, size));
}

/** The network's weights while Adam trains them. */
export class Trainer {
  readonly #tensorFlow: TensorFlow;
  readonly #options: PaperOptions;
  readonly #random: Random;
  readonly #parameters = new Map<string, Parameter>();
  #steps = 0;

  constructor(
    tensorFlow: TensorFlow,
    initial: ReadonlyMap<string, NamedArray>,
    options: PaperOptions,
    random: Random,
  ) {
    this.#tensorFlow = tensorFlow;
    this.#options = options;
    this.#random = random;
    for (const [name, array] of initial) {
      const matrix = toMatrix(tensorFlow, array);
      this.#parameters.set(name, tensorFlow.kernels.parameter(matrix));
      matrix.dispose();
    }
  }

  /** The current weights, as tensors for the caller to dispose of. */
  weights(): Weights {
    return Object.fromEntries([...this.#parameters].map(([name, value]) => [name, value.read()]));
  }

  /** One Adam step on the batch's mean loss. Returns the summed loss. */
  step(batch: Batch, gold: readonly (readonly boolean[])[]): number {
    const { tf } = this.#tensorFlow;
    let loss = 0;
    const gradients = tf.tidy(() => {
      const pass = forward(this.#tensorFlow, this.weights(), batch, this.#options, this.#random);
      const losses = scoresByZero(pass.scores, batch).map((scores, zero) =>
        zeroLoss(scores, gold[zero]!, this.#options.loss),
      );
      loss = sum(losses.map((each) => each.loss));
      const gradient = losses.flatMap((each) => each.gradient.map((value) => value / gold.length));
      return pass.backward(tf.tensor2d(gradient, pass.scores.shape));
    });
    const step = { rate: this.#options.learningRate, number: ++this.#steps };
    for (const [name, parameter] of this.#parameters) parameter.update(gradients[name]!, step);
    tf.dispose(gradients);
    return loss;
  }

  snapshot(): Map<string, NamedArray> {
    const weights = this.weights();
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
