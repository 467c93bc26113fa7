import type { Matrix } from "../../learning/kernels.js";
import { Parameters, type Weights } from "../../learning/parameters.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { sum } from "../../support/collections.js";
import type { Random } from "../../support/random.js";
import type { NamedArray } from "../../support/safetensors.js";
import type { Batch } from "./inputs.js";
import { zeroLoss } from "./loss.js";
import { forward } from "./network.js";
import type { PaperOptions } from "./options.js";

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
  readonly #parameters: Parameters;

  constructor(
    tensorFlow: TensorFlow,
    initial: ReadonlyMap<string, NamedArray>,
    options: PaperOptions,
    random: Random,
  ) {
    this.#tensorFlow = tensorFlow;
    this.#options = options;
    this.#random = random;
    this.#parameters = new Parameters(tensorFlow, initial);
  }

  /** The current weights, as tensors for the caller to dispose of. */
  weights(): Weights {
    return this.#parameters.read();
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
    this.#parameters.update(gradients, this.#options.learningRate);
    return loss;
  }

  snapshot(): Map<string, NamedArray> {
    return this.#parameters.snapshot();
  }

  dispose(): void {
    this.#parameters.dispose();
  }
}
