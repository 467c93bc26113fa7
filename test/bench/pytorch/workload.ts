// The windows, pairs and text that both sides of the benchmark work on.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chunk, range, uniq } from "es-toolkit";
import { plainTextOf } from "../../../src/document/plain-text.js";
import { examplesOf } from "../../../src/experiments/examples.js";
import { readManifest } from "../../../src/model/saved.js";
import { chooseModel } from "../../../src/model/shipped.js";
import { loadEncoder } from "../../../src/neural/encoder/encoder.js";
import { planDocument } from "../../../src/neural/encoder/windows.js";
import { Random } from "../../../src/support/random.js";
import { threadCount } from "../../../src/support/threads.js";
import { batchOf, distanceRange } from "../../../src/systems/first-paper/network.js";
import { PAPER_SYSTEMS } from "../../../src/systems/first-paper/options.js";
import { openVectors, queriesOf } from "../../../src/systems/first-paper/windows.js";

const options = PAPER_SYSTEMS.paper;

export async function trainingInput(documents, steps) {
  const examples = examplesOf(documents, "gold-azp").filter(({ gold }) => gold.includes(true));
  // Vectors are found by the zeros of the copies without labels that the examples hold.
  const blind = uniq(examples.map(({ document }) => document));
  const vectors = await openVectors(await loadEncoder(), blind, { layers: [10], marker: true });
  const batches = chunk(new Random(1).shuffled(examples), options.batchSize).slice(0, steps);
  return { batches, vectors, distances: distanceRange(examples) };
}

/** Equation 11's rows, [zero, candidate], as a plain implementation feeds them to the network. */
function pairRows({ sizes, zeros, candidates }, width) {
  const owners = sizes.flatMap((size, zero) => range(0, size).map(() => zero));
  return owners.flatMap((zero, pair) => [
    zeros.slice(zero * 2 * width, (zero + 1) * 2 * width),
    candidates.slice(pair * (width + 2), (pair + 1) * (width + 2)),
  ]);
}

/** A corpus's running text, repeated if it is too short. */
export function textOf({ documents }, characters) {
  const once = documents.map((document) => plainTextOf(document).text).join("\n");
  return once.repeat(Math.ceil(characters / once.length)).slice(0, characters);
}

/** The encoder of a shipped model, and the layers that it reads. */
export async function encoderOfModel(model) {
  const { run } = await readManifest(await chooseModel({ model }));
  const encoder = await loadEncoder({
    encoder: run.encoder.name,
    precision: run.config.options.precision,
  });
  return { encoder, layers: run.config.layers.split("+").map(Number) };
}

export async function writeWorkload(
  folder,
  corpus,
  { windowCount, steps, peerBatchSize, characters },
) {
  const encoder = await loadEncoder();
  const all = corpus.documents.flatMap(
    (it) => planDocument(it, queriesOf(it), { ...encoder, marker: true }).windows,
  );
  const fitting = all.map(({ pieces }) => pieces).filter(({ length }) => length <= 512);
  const windows = new Random(1).shuffled(fitting).slice(0, windowCount);

  const documents = new Random(1).shuffled(corpus.documents).slice(0, 3 * steps);
  const { batches, vectors, distances } = await trainingInput(documents, steps);
  const rows = batches.flatMap((it) => pairRows(batchOf(it, vectors, distances), vectors.width));
  writeFileSync(join(folder, "pairs"), Buffer.concat(rows.map((row) => Buffer.from(row.buffer))));

  const gold = batches.map((batch) => batch.map((example) => example.gold));
  const large = await encoderOfModel("large");
  const text = textOf(corpus, characters);
  const words = text.split(/\s+/).length;
  const job = {
    ...{ text, words, largeEncoder: large.encoder.folder, largeBlocks: large.layers.at(-1) },
    ...{ threads: threadCount(), warmUp: 1, encoder: encoder.folder, windows, peerBatchSize },
    ...{ options, inputWidth: 3 * vectors.width + 2, documents, gold },
  };
  writeFileSync(join(folder, "job.json"), JSON.stringify(job));
  return {
    windows: windows.length,
    pieces: windows.flat().length,
    steps: gold.length,
    pairs: gold.flat(2).length,
    peerBatchSize,
    words,
  };
}
