import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadSample } from "../../src/corpora/embedded.js";
import { embedShare, encodingsOf, planSweep, sweepLayers } from "../../src/experiments/sweep.js";
import { loadRuns } from "../../src/evaluation/store.js";
import { cachePath } from "../../src/support/paths.js";
import { CLI, prodrop, rejects, scratch } from "../helpers/environment.js";
import { useTinyBert } from "../helpers/tiny-bert.js";

await useTinyBert();
const corpus = await loadSample("sample-es");
const SETTINGS = { seeds: [1, 2], options: { units: [8], epochs: 8 } };
const ARGUMENTS = ["sweep", "sample-es", "--seeds=1,2", "--set=units=[8]", "--set=epochs=8"];

const start = (...more) =>
  spawn(process.execPath, [CLI, ...ARGUMENTS, ...more], { stdio: "ignore" });
const predictionsIn = async (folder) =>
  (await loadRuns({ folder })).map(({ record, predictions }) => [record.id, predictions]);

const whole = scratch();
const runs = await sweepLayers(corpus, { ...SETTINGS, out: whole });

test("a sweep has both rules, and each layer and mix with each seed", () => {
  const names = runs.map(({ record: { config } }) => config.layers ?? config.system);
  const layers = ["1", "2", "3", "4", "last4", "all"];
  assert.equal(names, ["nearest-np", "nearest-subject", ...layers, ...layers]);
  const { layerWeights } = runs.at(-1).record.details;
  assert.ok(layerWeights.length === 4 && new Set(layerWeights).size === 4);
});

test("two shards at once, on one empty cache, give the predictions of one sweep", async () => {
  rmSync(cachePath("vectors"), { recursive: true });
  const out = scratch();
  const shards = ["1/2", "2/2"].map((shard) => once(start("--out", out, "--shard", shard), "exit"));
  assert.equal(
    (await Promise.all(shards)).map(([status]) => status),
    [0, 0],
  );
  assert.equal(await predictionsIn(out), await predictionsIn(whole));
  await rejects(() => sweepLayers(corpus, { shard: "0/2" }), /invalid shard/);
});

const cachedVectors = () =>
  readdirSync(cachePath("vectors"), { recursive: true })
    .filter((name) => name.endsWith(".f16"))
    .map((name) => `${name} ${statSync(cachePath("vectors", name)).mtimeMs}`)
    .sort();

test("a shard of low layers encodes as deep as the others read, and each share once", async () => {
  rmSync(cachePath("vectors"), { recursive: true });
  const options = { layers: [1, 4], options: { units: [8], epochs: 1 }, out: scratch() };
  await embedShare(await encodingsOf(await planSweep(corpus, options)), "2/2");
  const half = cachedVectors();
  await sweepLayers(corpus, { ...options, shard: "1/2" });
  const all = cachedVectors();
  assert.ok(half.length > 0 && half.length < 0.6 * all.length, `${half.length} of ${all.length}`);
  assert.ok(half.every((file) => all.includes(file)));
  await sweepLayers(corpus, { ...options, shard: "2/2" });
  assert.equal(cachedVectors(), all);
});

test("a killed sweep keeps its finished runs, and the next one ends the same", async () => {
  const out = scratch();
  const folder = join(out, "sample-es");
  const child = start("--out", out);
  const exited = once(child, "exit");
  const hasTrained = () =>
    existsSync(folder) && readdirSync(folder).some((name) => /^paper.*run\.json$/.test(name));
  while (!hasTrained() && child.exitCode === null) await setTimeout(5);
  child.kill("SIGKILL");
  await exited;
  const finished = await loadRuns({ folder: out });
  assert.ok(finished.length >= 3 && finished.length < runs.length, `${finished.length} runs`);
  const resumed = await sweepLayers(corpus, { ...SETTINGS, out });
  const dates = new Map(resumed.map(({ record }) => [record.id, record.createdAt]));
  for (const { record } of finished) assert.is(dates.get(record.id), record.createdAt);
  assert.equal(await predictionsIn(out), await predictionsIn(whole));
});

test("the command prints one row a layer setting, and --force repeats the runs", async () => {
  const { stdout, stderr } = prodrop([
    ...ARGUMENTS,
    "--out",
    whole,
    "--layers=2,all",
    "--force",
    "--json",
  ]);
  const rows = JSON.parse(stdout).map(({ layers, seeds, split }) => [layers, seeds, split]);
  assert.equal(
    rows,
    [
      ["2", 2, "test"],
      ["all", 2, "test"],
    ],
    stderr,
  );
  const [{ record }] = await loadRuns({ folder: whole, layers: "all", seed: 2 });
  assert.ok(record.createdAt > runs.at(-1).record.createdAt);
  assert.ok(existsSync(join(whole, "sample-es/figures/layer-sweep.png")));
});

test.run();
