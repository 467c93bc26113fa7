/**
 * Equations 12 to 15: dense ReLU layers that give each <zero, candidate> pair one score.
 *
 * The first layer's matrix is kept in two parts, so that a zero's share is computed once and not
 * once for each candidate. The way back is written out, because automatic differentiation would
 * also find the inputs' gradient, and is ten times slower on WebAssembly.
 */
import { drawn, dropoutMask, filled } from "../../learning/initialisers.js";
import type { Matrix } from "../../learning/kernels.js";
import type { Weights } from "../../learning/parameters.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { range, sum } from "../../support/collections.js";
import type { Random } from "../../support/random.js";
import type { NamedArray } from "../../support/safetensors.js";
import { type Batch, POSITIONAL_FEATURES, ROLES } from "./inputs.js";
import type { PaperOptions } from "./options.js";

/**
 * Where equation 15's ReLU starts. From 0 it dies within an epoch: most candidates are wrong, so
 * whichever scores are above 0 get pushed below it, where no gradient brings them back. A softmax
 * ignores a common offset, so this changes nothing else.
 */
const RELU_SCORE_BIAS = 10;

/**
 * `W1` to `W4` and `b1` to `b4` as in the paper, except that `W1zero` holds the rows of W1 that
 * read the zero. `mix` has one logit for each BERT layer, where there are several.
 */
export function initialWeights(
  { width, layers }: { width: number; layers: number },
  { units, score, role }: Pick<PaperOptions, "units" | "score" | "role">,
  random: Random,
): Map<string, NamedArray> {
  const zeroWidth = 2 * width + (role === true ? ROLES.length : 0);
  const inputs = zeroWidth + width + POSITIONAL_FEATURES;
  const scoreBias = score === "relu" ? RELU_SCORE_BIAS : 0;
  return new Map([
    drawn("W1zero", zeroWidth, units[0]!, random, inputs),
    drawn("W1", width + POSITIONAL_FEATURES, units[0]!, random, inputs),
    ...[...units, 1].flatMap((outputs, index) => [
      ...(index > 0 ? [drawn(`W${index + 1}`, units[index - 1]!, outputs, random)] : []),
      filled(`b${index + 1}`, 1, outputs, index === units.length ? scoreBias : 0),
    ]),
    ...(layers > 1 ? [filled("mix", 1, layers)] : []),
  ]);
}

export interface Pass {
  /** [pairs, 1] */
  readonly scores: Matrix;
  /** Each weight's gradient, given that of the scores. */
  backward(scoreGradient: Matrix): Weights;
}

/** [pairs, zeros], with a 1 where the pair is the zero's. */
function ownership(sizes: readonly number[]): Float32Array {
  const owners = sizes.flatMap((size, zero) => range(0, size).map(() => zero));
  const matrix = new Float32Array(owners.length * sizes.length);
  owners.forEach((zero, pair) => (matrix[pair * sizes.length + zero] = 1));
  return matrix;
}

/** Call it inside `tf.tidy`. Dropout applies only when `random` is given. */
export function forward(
  { tf, kernels: { multiply, reluGradient } }: TensorFlow,
  weights: Weights,
  batch: Batch,
  { units, dropout, score }: Pick<PaperOptions, "units" | "dropout" | "score">,
  random?: Random,
): Pass {
  const [zeroCount, pairCount] = [batch.sizes.length, sum(batch.sizes)];
  const mix = weights.mix && tf.softmax(weights.mix); // [1, layers]
  const input = (values: Float32Array, rows: number): { mixed: Matrix; byLayer: Matrix } => {
    const parts = mix?.size ?? rows;
    const byLayer = tf.tensor2d(values, [parts, values.length / parts]);
    return { mixed: mix ? multiply(mix, byLayer).reshape([rows, -1]) : byLayer, byLayer };
  };
  const zeros = input(batch.zeros, zeroCount);
  const candidates = input(batch.candidates, pairCount);
  const owner = tf.tensor2d(ownership(batch.sizes), [pairCount, zeroCount]);
  const zeroShare = multiply(zeros.mixed, weights.W1zero!).add<Matrix>(weights.b1!);

  const last = units.length + 1;
  const outputs = [candidates.mixed]; // outputs[n] is layer n's, [pairs, units]
  const masks: Matrix[] = [];
  for (const layer of range(1, last + 1)) {
    const rest = layer === 1 ? multiply(owner, zeroShare) : weights[`b${layer}`]!;
    let output = multiply(outputs[layer - 1]!, weights[`W${layer}`]!).add<Matrix>(rest);
    if (layer < last || score === "relu") output = output.relu();
    if (layer < last && random && dropout > 0) {
      masks[layer] = tf.tensor2d(dropoutMask(output.size, dropout, random), output.shape);
      output = output.mul(masks[layer]!);
    }
    outputs.push(output);
  }

  const backward = (scoreGradient: Matrix): Weights => {
    const gradients: Record<string, Matrix> = {};
    let gradient = scoreGradient;
    for (const layer of range(1, last + 1).reverse()) {
      if (masks[layer]) gradient = gradient.mul(masks[layer]);
      if (layer < last || score === "relu") gradient = reluGradient(gradient, outputs[layer]!);
      gradients[`W${layer}`] = multiply(outputs[layer - 1]!, gradient, "a");
      gradients[`b${layer}`] = gradient.sum(0, true);
      if (layer > 1) gradient = multiply(gradient, weights[`W${layer}`]!, "b");
    }
    const zeroGradient = multiply(owner, gradient, "a"); // [zeros, units]
    gradients.W1zero = multiply(zeros.mixed, zeroGradient, "a");
    if (mix) {
      const through = (after: Matrix, matrix: Matrix, byLayer: Matrix): Matrix =>
        multiply(multiply(after, matrix, "b").reshape([1, -1]), byLayer, "b"); // [1, layers]
      const ofShares = through(gradient, weights.W1!, candidates.byLayer).add(
        through(zeroGradient, weights.W1zero!, zeros.byLayer),
      );
      gradients.mix = mix.mul(ofShares.sub(ofShares.mul(mix).sum()));
    }
    return gradients;
  };
  return { scores: outputs[last]!, backward };
}
