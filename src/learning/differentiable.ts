/** Operations with gradients of our own, where TensorFlow.js's are slow or missing on a backend. */
import type { Scalar, Tensor } from "@tensorflow/tfjs";
import type { Matrix } from "./kernels.js";
import type { TensorFlow } from "./tensorflow.js";

export function matMul({ tf, kernels: { multiply } }: TensorFlow, a: Matrix, b: Matrix): Matrix {
  return tf.customGrad((_a, _b, save) => {
    (save as (tensors: Tensor[]) => void)([a, b]);
    return {
      value: multiply(a, b),
      gradFunc: (gradient: Matrix, [left, right]: Tensor[]) => [
        multiply(gradient, right as Matrix, "b"),
        multiply(left as Matrix, gradient, "a"),
      ],
    };
  })(a, b);
}

/** Like `matMul`, but spares the gradient of `input`, which nothing trained comes before. */
export function inputTimes(
  { tf, kernels: { multiply } }: TensorFlow,
  input: Matrix,
  weights: Matrix,
): Matrix {
  return tf.customGrad((_weights, save) => {
    (save as (tensors: Tensor[]) => void)([input]);
    return {
      value: multiply(input, weights),
      gradFunc: (gradient: Matrix, [saved]: Tensor[]) => multiply(saved as Matrix, gradient, "a"),
    };
  })(weights);
}

/** The same with the input on the right. */
export function timesInput(
  { tf, kernels: { multiply } }: TensorFlow,
  weights: Matrix,
  input: Matrix,
): Matrix {
  return tf.customGrad((_weights, save) => {
    (save as (tensors: Tensor[]) => void)([input]);
    return {
      value: multiply(weights, input),
      gradFunc: (gradient: Matrix, [saved]: Tensor[]) => multiply(gradient, saved as Matrix, "b"),
    };
  })(weights);
}

export function relu({ tf, kernels }: TensorFlow, input: Matrix): Matrix {
  return tf.customGrad((_input, save) => {
    const value = input.relu<Matrix>();
    (save as (tensors: Tensor[]) => void)([value]);
    return {
      value,
      gradFunc: (gradient: Matrix, [output]: Tensor[]) =>
        kernels.reluGradient(gradient, output as Matrix),
    };
  })(input);
}

/** The given rows of a matrix, in that order and with repeats. */
export function gatherRows({ tf, kernels }: TensorFlow, matrix: Matrix, rows: Int32Array): Matrix {
  return tf.customGrad(() => ({
    value: tf.gather(matrix, tf.tensor1d(rows, "int32")),
    gradFunc: (gradient: Matrix) => kernels.sumRows(gradient, rows, matrix.shape[0]),
  }))(matrix);
}

/** An objective whose gradient by `output` is `gradient`, for a loss worked out in plain code. */
export function withGradient({ tf }: TensorFlow, output: Matrix, gradient: Float32Array): Scalar {
  return tf.customGrad(() => ({
    value: tf.scalar(0),
    gradFunc: () => tf.tensor2d(gradient, output.shape),
  }))(output);
}
