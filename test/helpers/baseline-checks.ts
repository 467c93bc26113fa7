// The same checks run on each backend, in a process of its own.
import { range } from "es-toolkit";
import * as assert from "uvu/assert";
import { loadCorpus } from "../../src/corpora/load.js";
import { examplesOf } from "../../src/experiments/examples.js";
import { withGradient } from "../../src/neural/differentiable.js";
import { openBert } from "../../src/neural/encoder/bert.js";
import { loadEncoder } from "../../src/neural/encoder/encoder.js";
import { loadTensorFlow } from "../../src/neural/tensorflow.js";
import { toWeights } from "../../src/neural/training.js";
import { blockWeights, embed, openPretrained, runBlocks } from "../../src/neural/transformer.js";
import { Random } from "../../src/support/random.js";
import { initialWeights, scores } from "../../src/systems/first-paper/bert-features.js";
import { chooseResolver } from "../../src/systems/systems.js";
import { useTinyBert } from "./tiny-bert.js";

const RECURRENT = { batchSize: 2, units: 4, learningRate: 1e-2 };

export const SMALL_SYSTEMS = {
  "bert-finetuned": { layers: 4, options: { batchSize: 2, learningRate: 1e-3 } },
  "bert-features": { options: { batchSize: 2, units: 4, learningRate: 1e-2 } },
  "chen-ng": { options: { batchSize: 2, units: [6, 5], learningRate: 1e-2 } },
  "yin-2016": { options: RECURRENT },
  "yin-2017": { options: RECURRENT },
  "liu-2017": { options: { ...RECURRENT, pseudoEpochs: 0 } },
  "yin-2018": { options: RECURRENT },
};

export async function smallData() {
  const { documents } = await loadCorpus("sample-pl");
  const examples = examplesOf(documents, "gold-azp").filter(({ gold }) => gold.includes(true));
  return { train: examples.slice(0, 6), dev: examples.slice(6, 8), documents };
}

export function smallResolver(system, more = {}) {
  const { layers, options } = SMALL_SYSTEMS[system];
  return chooseResolver({ system, layers, options: { ...options, ...more } });
}

export function largestDifference(a, b) {
  assert.is(a.length, b.length);
  return a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
}

const uniform = (length, random) => Float32Array.from({ length }, () => 2 * random.next() - 1);

/** Compares each weight's gradient with a finite difference along that gradient. */
function assertGradients(tensorFlow, arrays, network, skip = () => false) {
  const { tf } = tensorFlow;
  const output = () => tf.tidy(() => network(toWeights(tensorFlow, arrays)).dataSync());
  const upstream = uniform(output().length, new Random(9));
  const weights = toWeights(tensorFlow, arrays);
  const objective = () => withGradient(tensorFlow, network(weights), upstream);
  const gradients = tf.grads(objective)(Object.values(weights));
  [...arrays].forEach(([name, { values }], at) => {
    if (skip(name)) return;
    const [gradient, start] = [gradients[at].dataSync(), values.slice()];
    const length = Math.hypot(...gradient);
    const moved = (step) => {
      values.set(start.map((value, index) => value + (step * gradient[index]) / length));
      return output().reduce((total, value, index) => total + value * upstream[index], 0);
    };
    const slope = (moved(2e-3) - moved(-2e-3)) / 4e-3;
    values.set(start);
    assert.ok(Math.abs(slope - length) < 0.02 * length + 1e-3, `${name}: ${slope}, ${length}`);
  });
}

export async function checkBaselines(test, backend) {
  process.env.PRODROP_BACKEND = backend;
  await useTinyBert();
  const encoder = await loadEncoder();
  const pretrained = await openPretrained(encoder);
  const sequences = [
    [2, 7, 30, 9, 3],
    [2, 3],
    [2, 11, 12, 50, 13, 8, 3],
  ];
  const encode = (tensorFlow, weights, blocks, wanted) =>
    runBlocks({ tensorFlow, weights }, encoder.config, blocks, {
      states: embed(tensorFlow, pretrained, encoder.config, sequences),
      lengths: sequences.map(({ length }) => length),
      wanted: Int32Array.from(wanted),
    });

  test(`${backend}: the trainable encoder's forward pass equals the ONNX one`, async () => {
    const tensorFlow = await loadTensorFlow();
    const bert = await openBert(encoder, 4);
    const expected = (await bert.run(sequences)).flatMap((layers) => [...layers[3]]);
    await bert.release();
    const weights = toWeights(tensorFlow, new Map(blockWeights(pretrained, [1, 2, 3, 4])));
    const actual = encode(tensorFlow, weights, [1, 2, 3, 4], range(0, 14)).dataSync();
    assert.ok(largestDifference(actual, expected) < 1e-4);
  });

  test(`${backend}: the blocks' gradients equal finite differences`, async () => {
    const tensorFlow = await loadTensorFlow();
    const arrays = new Map(blockWeights(pretrained, [1, 2]));
    // A softmax ignores what the keys' bias adds, so it has no gradient.
    const skip = (name) => !name.includes("layer.0") || name.endsWith("key.bias");
    assertGradients(
      tensorFlow,
      arrays,
      (weights) => encode(tensorFlow, weights, [1, 2], [8, 0, 3, 13]),
      skip,
    );
  });

  test(`${backend}: the bi-attentive network's gradients equal finite differences`, async () => {
    const tensorFlow = await loadTensorFlow();
    const random = new Random(4);
    const arrays = new Map(initialWeights({ layers: 2, width: 5 }, 3, random));
    const texts = [[0, 1, 2, 3], [1], [4, 5], [5, 3, 0]];
    const pairs = [
      [0, 1],
      [0, 2],
      [3, 2],
    ];
    const batch = { words: uniform(60, random).map((it) => 3 * it), wordCount: 6, texts, pairs };
    const network = (weights, own = batch) => scores({ tensorFlow, weights }, own);
    assertGradients(tensorFlow, arrays, network);
    const weights = toWeights(tensorFlow, arrays);
    const alone = pairs.map((pair) => network(weights, { ...batch, pairs: [pair] }).dataSync()[0]);
    assert.ok(largestDifference(alone, network(weights).dataSync()) < 1e-5, "padding is unseen");
  });

  for (const system of Object.keys(SMALL_SYSTEMS)) {
    test(`${backend}: ${system} lowers its loss and leaves no tensor behind`, async () => {
      const tensorFlow = await loadTensorFlow();
      const [data, before] = [await smallData(), tensorFlow.tf.memory().numTensors];
      const resolver = smallResolver(system, { epochs: 3, batchSize: 6, dropout: 0 });
      const model = await resolver.train(data, { seed: 1, encoder });
      const losses = model.training.epochs.map(({ loss }) => loss);
      assert.ok(losses[2] < losses[0], losses.join());
      assert.is(model.backend, backend);
      assert.is(tensorFlow.tf.memory().numTensors, before);
    });
  }
}
