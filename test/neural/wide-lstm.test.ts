import { sum } from "es-toolkit";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { dense, withGradient } from "../../src/neural/differentiable.js";
import { drawn } from "../../src/neural/initialisers.js";
import { biLstm, biLstmWeights } from "../../src/neural/lstm.js";
import { loadTensorFlow } from "../../src/neural/tensorflow.js";
import { toWeights } from "../../src/neural/training.js";
import { wideLstm } from "../../src/neural/wide-lstm.js";
import { Random } from "../../src/support/random.js";
import { largestDifference } from "../helpers/baseline-checks.js";

const tensorFlow = await loadTensorFlow();
const { tf } = tensorFlow;

/** The states, and then the gradient of the input and of each weight. */
function results(lengths, recur) {
  const random = new Random(1);
  const arrays = [drawn("input", sum(lengths), 4, random), ...biLstmWeights("own", 4, 3, random)];
  const weights = toWeights(tensorFlow, new Map(arrays));
  const pass = { tensorFlow, weights };
  const states = () =>
    biLstm(pass, "own", lengths, (layer) => dense(pass, layer, weights.input), recur);
  const upstream = Float32Array.from({ length: 6 * sum(lengths) }, (_, at) => Math.sin(at));
  const objective = () => withGradient(tensorFlow, states(), upstream);
  const tensors = tf.tidy(() => [states(), ...tf.grads(objective)(Object.values(weights))]);
  const values = tensors.flatMap((tensor) => [...tensor.dataSync()]);
  tf.dispose([tensors, weights]);
  return values;
}

for (const lengths of [[2, 5, 1, 5, 3], [4], [1, 1]]) {
  test(`on lengths ${lengths} it has the states and gradients of the plain BiLSTM`, () => {
    const before = tf.memory().numTensors;
    assert.ok(largestDifference(results(lengths, wideLstm), results(lengths)) < 1e-5);
    assert.is(tf.memory().numTensors, before);
  });
}

test.run();
