// Embedding, training and `resolve`, beside PyTorch + transformers on the same input and threads.
// Usage: npm run bench -- [--json] [--corpus C] [--runs N] [--windows N] [--steps N] [--peer-batch N]
//   [--characters N] [--only NAME,NAME]
import { execFileSync, spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { uniq } from "es-toolkit";
import { listCorpora } from "../../src/corpora/get.js";
import { loadCorpus } from "../../src/corpora/load.js";
import { unknownName } from "../../src/support/errors.js";
import { threadCount } from "../../src/support/threads.js";
import { scratch } from "../helpers/environment.js";
import { writeWorkload } from "./pytorch/workload.js";

const PYTHON = process.env.PRODROP_PYTHON ?? "python3";

/** Each ratio: our task, PyTorch's task, and the unit of their rates. */
const COMPARISONS = {
  embed: ["embed", "embed", "pieces/s"],
  embedInt8: ["embedInt8", "embed", "pieces/s"],
  train: ["train", "train", "pairs/s"],
  trainFused: ["train", "trainFused", "pairs/s"],
  // PyTorch runs the encoder alone: stock XLM-R large, or in int8 with as many blocks as `large`.
  resolve: ["resolve", "encode", "words/s"],
  resolveSmall: ["resolveSmall", "encode", "words/s"],
  resolveOverInt8: ["resolve", "encodeInt8", "words/s"],
};

const hasAncora = listCorpora().some(({ name, present }) => name === "ancora-es" && present);
const option = (fallback) => ({ type: "string", default: String(fallback) });
const { values } = parseArgs({
  options: {
    json: { type: "boolean" },
    corpus: option(hasAncora ? "ancora-es" : "sample"),
    runs: option(5),
    windows: option(40),
    steps: option(20),
    "peer-batch": option(4),
    characters: option(12_000),
    only: option(Object.keys(COMPARISONS)),
  },
});
const wanted = values.only.split(",").map((name) => {
  if (!(name in COMPARISONS)) throw unknownName("comparison", name, Object.keys(COMPARISONS));
  return [name, COMPARISONS[name]];
});
const ROUND = uniq(wanted.flatMap(([, [ours, peer]]) => [`ours ${ours}`, `peer ${peer}`]));

if (spawnSync(PYTHON, ["-c", "import numpy, torch, transformers"]).status !== 0) {
  console.error(`${PYTHON} lacks the peer: pip install torch transformers, or set PRODROP_PYTHON.`);
  process.exit(1);
}

const folder = scratch();
const corpus = await loadCorpus(values.corpus, { onWarning() {} });
const workload = await writeWorkload(folder, corpus, {
  windowCount: Number(values.windows),
  steps: Number(values.steps),
  peerBatchSize: Number(values["peer-batch"]),
  characters: Number(values.characters),
});

// Every run is a process of its own, so that its peak memory is its own too.
function measure(side, task) {
  const [command, ...script] =
    side === "ours"
      ? [process.execPath, "--import", "tsx", join(import.meta.dirname, "pytorch/ours.ts")]
      : [PYTHON, join(import.meta.dirname, "pytorch/peer.py")];
  return JSON.parse(execFileSync(command, [...script, task, folder], { encoding: "utf8" }));
}

const rounds = Array.from({ length: Number(values.runs) }, (_, round) => {
  console.error(`round ${round + 1} of ${values.runs}`);
  return Object.fromEntries(ROUND.map((name) => [name, measure(...name.split(" "))]));
});

function spread(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], range: [sorted[0], sorted.at(-1)] };
}

const sideOf = (name) => ({
  ...spread(rounds.map((round) => round[name].rate)),
  peakMegabytes: Math.max(...rounds.map((round) => round[name].peakMegabytes)),
});

const comparisons = wanted.map(([name, [ours, peer, unit]]) => ({
  name,
  unit,
  ratio: spread(rounds.map((round) => round[`ours ${ours}`].rate / round[`peer ${peer}`].rate)),
  prodrop: sideOf(`ours ${ours}`),
  pytorch: sideOf(`peer ${peer}`),
}));

const result = {
  ratios: Object.fromEntries(comparisons.map(({ name, ratio }) => [name, ratio.median])),
  comparisons,
  workload: { corpus: corpus.name, runs: rounds.length, ...workload },
  machine: { processor: cpus()[0]?.model, threads: threadCount(), node: process.versions.node },
  peer: rounds[0][ROUND[1]].versions,
};

if (values.json) console.log(JSON.stringify(result, null, 2));
else {
  const shown = ({ median, range }, digits = 0) =>
    `${median.toFixed(digits)} (${range.map((end) => end.toFixed(digits)).join(" to ")})`;
  console.log(result.workload, result.machine, result.peer);
  console.table(
    comparisons.map(({ name, unit, ratio, prodrop, pytorch }) => ({
      ...{ name, unit, prodrop: shown(prodrop), PyTorch: shown(pytorch), ratio: shown(ratio, 2) },
      "peak MB": `${prodrop.peakMegabytes} / ${pytorch.peakMegabytes}`,
    })),
  );
}
