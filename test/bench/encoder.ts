// The encoder beside that of another checkout, one call each in turn. A machine's speed drifts over
// seconds, which hides a gain of some percent from whole runs but not from such pairs.
// Usage: node --import tsx test/bench/encoder.ts FOLDER [--json] [--rounds N]
// FOLDER holds the other checkout's bert.ts and encoder.ts, and that checkout has its packages.
import { fork } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { median, range } from "es-toolkit";
import { sha256 } from "../../src/support/hash.js";
import { threadCount } from "../../src/support/threads.js";
import { ROOT } from "../helpers/environment.js";

const BERT = "google-bert/bert-base-multilingual-cased";
const WINDOWS = [170, 140, 110, 80];

const CASES = {
  embed: { encoder: BERT, precision: "fp32", layers: range(1, 13), lengths: WINDOWS },
  embedInt8: { encoder: BERT, precision: "int8", layers: range(1, 13), lengths: WINDOWS },
  small: { encoder: BERT, precision: "int8", layers: [7, 9], lengths: [500] },
  large: {
    encoder: "FacebookAI/xlm-roberta-large",
    ...{ precision: "int8", layers: [12, 18], lengths: [500] },
  },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    json: { type: "boolean" },
    rounds: { type: "string", default: "40" },
    child: { type: "string" },
  },
});

async function serve(folder, { layers, lengths, ...options }) {
  const load = (file) => import(pathToFileURL(resolve(folder, file)).href);
  const [{ openBert }, { loadEncoder }] = [await load("bert.ts"), await load("encoder.ts")];
  const bert = await openBert(await loadEncoder(options), layers.at(-1), layers);
  const sequences = lengths.map((length) => range(0, length).map((at) => 1000 + 37 * at));
  const states = await bert.run(sequences);
  process.send(sha256(Buffer.from(states[0].at(-1).slice().buffer)));
  process.on("message", async () => {
    const started = performance.now();
    await bert.run(sequences);
    process.send(performance.now() - started);
  });
}

async function compare(name, folders) {
  const sides = [];
  for (const folder of folders) {
    const child = fork(import.meta.filename, [folder, "--child", name]);
    sides.push({ child, checksum: (await once(child, "message"))[0], times: [] });
  }
  for (const round of range(0, Number(values.rounds))) {
    for (const { child, times } of round % 2 ? sides : sides.toReversed()) {
      // The other side's threads spin for a moment after its call.
      await setTimeout(200);
      child.send("run");
      times.push((await once(child, "message"))[0]);
    }
  }
  for (const { child } of sides) child.kill();
  const [ours, theirs] = sides;
  const ratios = ours.times.map((time, round) => theirs.times[round] / time);
  return {
    ...{ name, ratio: median(ratios), rounds: ratios.length },
    ...{ won: ratios.filter((it) => it > 1).length, sameBits: ours.checksum === theirs.checksum },
  };
}

if (positionals.length !== 1) throw new Error("name the other checkout's folder of bert.ts");
if (values.child) await serve(positionals[0], CASES[values.child]);
else {
  const comparisons = [];
  const folders = [join(ROOT, "src/neural/encoder"), positionals[0]];
  for (const name of Object.keys(CASES)) comparisons.push(await compare(name, folders));
  const machine = { processor: cpus()[0]?.model, threads: threadCount() };
  if (values.json) console.log(JSON.stringify({ comparisons, machine }, null, 2));
  else console.table(comparisons);
}
