/** The few operations whose plain TensorFlow.js form is slow on one backend or the other. */
import type * as tfjs from "@tensorflow/tfjs";

export type Matrix = tfjs.Tensor2D;

/** Kingma and Ba's defaults, which are also PyTorch's. */
export const ADAM = { beta1: 0.9, beta2: 0.999, epsilon: 1e-8 } as const;

export interface AdamStep {
  readonly rate: number;
  /** Counted from 1. */
  readonly number: number;
}

/** What Adam keeps of a matrix: itself, and its gradient's two moments. */
export const SLOTS = ["value", "mean", "variance"] as const;
export type Slot = (typeof SLOTS)[number];

/** A matrix that Adam trains. */
export interface Parameter {
  /** The current value. Dispose of it before an update, or the update has to copy it. */
  read(slot?: Slot): Matrix;
  write(slot: Slot, matrix: Matrix): void;
  update(gradient: Matrix, step: AdamStep): void;
  dispose(): void;
}

export interface Kernels {
  /** The product of `a` and `b`, with the named one transposed first. */
  multiply(a: Matrix, b: Matrix, transposed?: "a" | "b"): Matrix;
  /** `gradient` where `output` is positive, else 0: the way back through a ReLU. */
  reluGradient(gradient: Matrix, output: Matrix): Matrix;
  /** A matrix of `count` rows, each the sum of the rows of `values` that `targets` sends there. */
  sumRows(values: Matrix, targets: Int32Array, count: number): Matrix;
  parameter(initial: Matrix): Parameter;
}

function portableParameter(tf: typeof tfjs, initial: Matrix): Parameter {
  const variable = (start: Matrix): tfjs.Variable<tfjs.Rank.R2> => tf.variable(start);
  const value = variable(initial);
  const [mean, variance] = tf.tidy(() => [0, 0].map(() => variable(tf.zerosLike(initial))));
  const { beta1, beta2, epsilon } = ADAM;
  const slots = { value, mean: mean!, variance: variance! };
  return {
    read: (slot = "value") => slots[slot].clone(),
    write: (slot, matrix) => slots[slot].assign(matrix),
    update: (gradient, { rate, number }) =>
      tf.tidy(() => {
        mean!.assign(mean!.mul(beta1).add(gradient.mul(1 - beta1)));
        variance!.assign(variance!.mul(beta2).add(gradient.square().mul(1 - beta2)));
        const size = (rate * Math.sqrt(1 - beta2 ** number)) / (1 - beta1 ** number);
        value.assign(value.sub(mean!.mul(size).div(variance!.sqrt().add(epsilon))));
      }),
    dispose: () => tf.dispose([value, mean!, variance!]),
  };
}

export function portableKernels(tf: typeof tfjs): Kernels {
  return {
    // WebAssembly's own transposed product is ten times slower than a transpose and a product.
    multiply: (a, b, transposed) =>
      tf.matMul(transposed === "a" ? a.transpose() : a, transposed === "b" ? b.transpose() : b),
    reluGradient: (gradient, output) => gradient.mul(output.step(0)),
    sumRows(matrix, targets, count) {
      const [values, width] = [matrix.dataSync(), matrix.shape[1]];
      const sums = new Float32Array(count * width);
      targets.forEach((target, row) => {
        for (let unit = 0; unit < width; unit++) {
          sums[target * width + unit]! += values[row * width + unit]!;
        }
      });
      return tf.tensor2d(sums, [count, width]);
    },
    parameter: (initial) => portableParameter(tf, initial),
  };
}
