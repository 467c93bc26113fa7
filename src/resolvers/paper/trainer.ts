import { Parameters, type Weights } from "../../learning/parameters.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import type { Random } from "../../support/random.js";
import type { NamedArray } from "../../support/safetensors.js";
import type { Batch } from "./inputs.js";
import { batchLoss } from "./loss.js";
import { forward } from "./network.js";
import type { PaperOptions } from "./options.js";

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
      const found = batchLoss(pass.scores, gold, this.#options.loss);
      loss = found.loss;
      return pass.backward(tf.tensor2d(found.gradient, pass.scores.shape));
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
