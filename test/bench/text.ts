// Plain text beside the bare encoder. Usage: text.ts [--corpus NAME] [--json] [--long].
// With --long it also measures time and memory on 20,000 and 200,000 characters, which takes some minutes.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chunk, range } from "es-toolkit";
import { loadCorpus } from "../../src/corpora/load.js";
import { resolve } from "../../src/model/resolve.js";
import { openBert } from "../../src/neural/encoder/bert.js";
import { threadCount } from "../../src/support/threads.js";
import { ROOT } from "../helpers/environment.js";
import { encoderOfModel, textOf } from "./pytorch/workload.js";

const flags = {
  json: { type: "boolean" },
  long: { type: "boolean" },
  child: { type: "string" },
  model: { type: "string", default: "large" },
  corpus: { type: "string", default: "sample-es" },
};
const { values } = parseArgs({ options: flags });
const ROUNDS = 5;
const { model } = values;

const textFrom = async (name, length) => textOf(await loadCorpus(name, { onWarning() {} }), length);

async function secondsOf(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

function summary(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], range: [sorted[0], sorted.at(-1)] };
}

/** The bare encoder has the model's depth and precision, and reads each piece once. */
async function rates() {
  const text = await textFrom(values.corpus, 12_000);
  const { encoder, layers } = await encoderOfModel(model);
  const bert = await openBert(encoder, layers.at(-1), layers);
  const words = text.split(/\s+/);
  const sequences = chunk(words.flatMap(encoder.wordPieces.idsOf), 512);
  await resolve(text.slice(0, 2000), { model });
  await bert.run(sequences.slice(0, 1));
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push([
      await secondsOf(() => resolve(text, { model })),
      await secondsOf(() => bert.run(sequences)),
    ]);
  }
  await bert.release();
  return {
    wordsPerSecond: summary(rounds.map(([ours]) => words.length / ours)),
    bareWordsPerSecond: summary(rounds.map(([, bare]) => words.length / bare)),
    ratio: summary(rounds.map(([ours, bare]) => bare / ours)),
  };
}

async function startUp() {
  const command = [join(ROOT, "dist/cli/main.js"), "resolve", "-", "--model", model];
  const run = () => {
    const { status, stderr } = spawnSync(process.execPath, command, {
      input: "Ana llegó y dijo que venía sola.",
    });
    if (status !== 0) throw new Error(`build the package first: ${stderr}`);
  };
  const samples = [];
  for (const round of range(0, ROUNDS)) samples[round] = await secondsOf(run);
  return summary(samples);
}

function inChild(task) {
  const args = [
    ...process.execArgv,
    import.meta.filename,
    "--model",
    model,
    "--child",
    JSON.stringify(task),
  ];
  return JSON.parse(
    spawnSync(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] }).stdout,
  );
}

const peakOf = (characters) =>
  inChild({ corpus: "sample-es", characters, punctuation: true }).peakMegabytes;

/** Each in a process of its own, for its peak memory. */
function longTexts() {
  const cases = ["sample-es", "sample-zh"].flatMap((corpus) =>
    [20_000, 200_000].map((characters) => ({
      corpus,
      characters,
      punctuation: corpus === "sample-es",
    })),
  );
  return cases.map((each) => ({ ...each, ...inChild(each) }));
}

if (values.child) {
  const { corpus, characters, punctuation } = JSON.parse(values.child);
  const whole = await textFrom(corpus, 2 * characters);
  const text = (punctuation ? whole : whole.replace(/[\p{P}\n]/gu, "")).slice(0, characters);
  await resolve(text.slice(0, 100), { model });
  const seconds = await secondsOf(() => resolve(text, { model }));
  console.log(
    JSON.stringify({ seconds, peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024) }),
  );
} else {
  const result = {
    model,
    corpus: values.corpus,
    peakMegabytes: peakOf(12_000),
    threads: threadCount(),
    node: process.versions.node,
    startUpSeconds: await startUp(),
    ...(await rates()),
  };
  if (values.long) result.long = longTexts();
  if (values.json) console.log(JSON.stringify(result, null, 2));
  else console.dir(result, { depth: null });
}
