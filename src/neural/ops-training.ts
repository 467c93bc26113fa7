/** Trains a network of ops.ts with TensorFlow and Adam. */
import type { Scalar } from "@tensorflow/tfjs";
import type { WorkOptions } from "../support/progress.js";
import { Random } from "../support/random.js";
import { CheckpointFolder } from "./checkpoints.js";
import {
  gatherRows,
  inputTimes,
  matMul,
  relu,
  timesInput,
  withGradient,
} from "./differentiable.js";
import { dropoutMask } from "./initialisers.js";
import type { Matrix } from "./kernels.js";
import type { Arrays, Feeds, Network, Ops } from "./ops.js";
import type { NamedArray } from "./safetensors.js";
import type { TensorFlow } from "./tensorflow.js";
import { type Checkpoints, Parameters, type Weights } from "./training.js";

interface Schedule {
  readonly learningRate: number;
  /** The rate rises over the first twentieth of these, and falls to 0 at the last. */
  readonly steps: number;
  readonly dropout: number;
  readonly random: Random;
}

/** How many places a mask may start at. */
const MASK_STARTS = 2 ** 19;

/** Masks are views of one fixed draw at random places, which is far quicker than drawing each. */
function maskSource({ dropout, random }: Schedule): (size: number) => Float32Array {
  let pool: Float32Array = new Float32Array(0);
  return (size) => {
    // A longer draw starts as a shorter one does, so a resumed run gets the same masks.
    if (pool.length < MASK_STARTS + size)
      pool = dropoutMask(MASK_STARTS + 2 * size, dropout, new Random(0));
    const start = random.below(MASK_STARTS);
    return pool.subarray(start, start + size);
  };
}

function tensorOps(
  tensorFlow: TensorFlow,
  weights: Weights,
  feeds: Feeds,
  maskOf: (size: number) => Float32Array,
): Ops<Matrix> {
  const { tf } = tensorFlow;
  const inputs = new Set<Matrix>();
  return {
    input(name) {
      const { shape, values } = feeds[name] as NamedArray;
      const matrix = tf.tensor2d(values, shape as [number, number]);
      inputs.add(matrix);
      return matrix;
    },
    weight: (name) => weights[name]!,
    matMul(a, b) {
      if (inputs.has(a)) return inputTimes(tensorFlow, a, b);
      return inputs.has(b) ? timesInput(tensorFlow, a, b) : matMul(tensorFlow, a, b);
    },
    add: (first, ...others) => others.reduce((total, term) => total.add(term), first),
    multiply: (a, b) => a.mul(b),
    relu: (a) => relu(tensorFlow, a),
    softmax: (a) => tf.softmax(a),
    gather: (matrix, rows) => gatherRows(tensorFlow, matrix, feeds[rows] as Int32Array),
    reshape: (a, columns) => a.reshape([-1, columns]),
    dropout: (a) => a.mul(tf.tensor2d(maskOf(a.size), a.shape)),
  };
}

export class NetworkTrainer<Output extends string> {
  readonly #tensorFlow: TensorFlow;
  readonly #network: Network<Output>;
  readonly #schedule: Schedule;
  readonly #parameters: Parameters;
  readonly #maskOf: (size: number) => Float32Array;

  constructor(tensorFlow: TensorFlow, network: Network<Output>, start: Arrays, schedule: Schedule) {
    this.#tensorFlow = tensorFlow;
    this.#network = network;
    this.#schedule = schedule;
    this.#parameters = new Parameters(tensorFlow, start);
    this.#maskOf = maskSource(schedule);
  }

  /** One step. `gradientOf` is given each output's values, and returns the loss's gradient by them. */
  step(feeds: Feeds, gradientOf: Record<Output, (values: Float32Array) => Float32Array>): void {
    const { learningRate, steps } = this.#schedule;
    const progress = (this.#parameters.steps + 0.5) / steps;
    const objective = (weights: Weights): Scalar => {
      const outputs = this.#network(tensorOps(this.#tensorFlow, weights, feeds, this.#maskOf));
      const terms = (Object.entries(outputs) as [Output, Matrix][]).map(([name, output]) =>
        withGradient(this.#tensorFlow, output, gradientOf[name](output.dataSync() as Float32Array)),
      );
      return terms.reduce((total, term) => total.add(term));
    };
    this.#parameters.descend(objective, learningRate * Math.min(20 * progress, 1 - progress));
  }

  /** Its last step is always kept, so that a run stopped in a later network need not repeat it. */
  checkpoints(key: string, work: WorkOptions): Checkpoints<Map<string, NamedArray>> {
    const folder = new CheckpointFolder(key, this.#parameters, work);
    return {
      restore: () => folder.restore(),
      isDue: () => folder.isDue() || this.#parameters.steps === this.#schedule.steps,
      save: (position) => folder.save(position),
    };
  }

  snapshot(): Map<string, NamedArray> {
    return this.#parameters.snapshot();
  }

  dispose(): void {
    this.#parameters.dispose();
  }
}
