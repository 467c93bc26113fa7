// Our side of the benchmark. Usage: ours.ts TASK FOLDER. Prints one run's figures as JSON.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chunk, sum } from "es-toolkit";
import { resolve } from "../../../src/model/resolve.js";
import { openBert } from "../../../src/neural/encoder/bert.js";
import { loadEncoder } from "../../../src/neural/encoder/encoder.js";
import { loadTensorFlow } from "../../../src/neural/tensorflow.js";
import { Parameters } from "../../../src/neural/training.js";
import { Random } from "../../../src/support/random.js";
import { batchOf, forward, initialWeights } from "../../../src/systems/first-paper/network.js";
import { stepByHand } from "../../../src/systems/first-paper/ranker.js";
import { trainingInput } from "./workload.js";

const [task, folder] = process.argv.slice(2);
const job = JSON.parse(readFileSync(join(folder, "job.json"), "utf8"));

async function timed(step, items, warmUp = job.warmUp) {
  for (const item of items.slice(0, warmUp)) await step(item);
  const started = performance.now();
  for (const item of items) await step(item);
  return (performance.now() - started) / 1000;
}

async function embed(precision) {
  const bert = await openBert(await loadEncoder({ precision }), 12);
  // About as many windows at a time as the vector cache hands over.
  const seconds = await timed((group) => bert.run(group), chunk(job.windows, 20));
  return sum(job.windows.map(({ length }) => length)) / seconds;
}

// Reading each batch from the cache is timed too; the peer has its pairs in memory.
async function train() {
  const { batches, vectors, distances } = await trainingInput(job.documents, job.gold.length);
  const random = new Random(1);
  const weights = initialWeights({ width: vectors.width, layers: 1 }, job.options, random);
  const tensorFlow = await loadTensorFlow();
  const parameters = new Parameters(tensorFlow, weights);
  const step = (batch) => {
    const pass = (current) =>
      forward(tensorFlow, current, batchOf(batch, vectors, distances), job.options, random);
    const gold = batch.map((it) => it.gold);
    return stepByHand(tensorFlow, parameters, pass, gold, job.options);
  };
  return job.gold.flat(2).length / (await timed(step, batches));
}

// From the string to the filled text, with the model loaded.
async function resolveWith(model) {
  await resolve(job.text.slice(0, 2000), { model });
  return job.words / (await timed((text) => resolve(text, { model }), [job.text], 0));
}

const TASKS = {
  embed: () => embed("fp32"),
  embedInt8: () => embed("int8"),
  train,
  resolve: () => resolveWith("large"),
  resolveSmall: () => resolveWith("small"),
};
const rate = await TASKS[task]();
const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(JSON.stringify({ rate, peakMegabytes }));
