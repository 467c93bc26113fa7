// The command of docs/paper.md on the fixtures, with a tiny encoder and few epochs to keep it quick.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadRuns } from "../../../src/evaluation/store.js";
import { PUBLISHED_NAMES } from "../../../src/reports/papers/published.js";
import { reproduce } from "../../../src/reports/papers/reproduce.js";
import { ONTONOTES } from "../../helpers/corpus-files.js";
import { prodrop, rejects, ROOT, scratch } from "../../helpers/environment.js";
import { useTinyBert } from "../../helpers/tiny-bert.js";

await useTinyBert({ layers: 12 });

const NETWORKS = ["chen-ng", "yin-2016", "yin-2017", "liu-2017", "yin-2018"];
const options = {
  ...Object.fromEntries(NETWORKS.map((system) => [system, { epochs: 2 }])),
  "bert-features": { epochs: 1, units: 4 },
  "bert-finetuned": { epochs: 1 },
};
const out = scratch();
const read = (name) => readFileSync(join(out, name), "utf8");
const records = async () => (await loadRuns({ folder: out })).map(({ record }) => record);

test("stopped inside a network, the command resumes it and keeps every finished run", async () => {
  const controller = new AbortController();
  const onProgress = ({ task, done }) =>
    task.startsWith("ar, yin-2017: training") && done === 1 && controller.abort();
  const work = { onProgress, onWarning() {}, signal: controller.signal };
  const stopped = reproduce(ONTONOTES, { out, layers: [1], options, ...work });
  assert.is(await stopped.catch(({ name }) => name), "AbortError");
  const before = await records();
  assert.ok(before.some(({ config }) => config.system === "yin-2016"));

  const settings = Object.entries(options).flatMap(([system, own]) =>
    Object.entries(own).flatMap(([name, value]) => ["--set", `${system}.${name}=${value}`]),
  );
  const run = prodrop(["reproduce", ONTONOTES, "--out", out, "--layers", "1", ...settings]);
  assert.is(run.status, 0, run.stderr);
  assert.match(run.stderr, /resuming after step 1, from .*yin-2017/);
  assert.match(run.stderr, "the counts of ontonotes (Chinese) are not the paper's");
  for (const path of run.stdout.trim().split("\n")) assert.ok(existsSync(path), path);
  const after = new Map((await records()).map(({ id, createdAt }) => [id, createdAt]));
  for (const { id, createdAt } of before) assert.is(after.get(id), createdAt, id);
});

test("Tables 3 and 4 have a score of ours for every system, beside the published one", () => {
  for (const [name, language] of [
    ["table-3.md", "Arabic"],
    ["table-4.md", "Chinese"],
    ["table-4-overall.md", "Chinese"],
  ]) {
    assert.match(read(name), `ontonotes (${language}), test`);
    for (const system of Object.keys(PUBLISHED_NAMES)) {
      assert.match(read(name), new RegExp(`\\| ${system} .*\\d \\[`), `${name}: ${system}`);
    }
  }
  assert.match(read("table-3.md"), /\| chen-ng .* 8\.9 \|/);
  assert.match(read("table-4.md"), /\| yin-2018 .* 64\.3 \| +52\.5 .* 57\.3 \|/);
  assert.match(read("table-3.md"), /\| paper +\| 10 /);
  assert.match(read("table-3.md"), "top 12 of 12 blocks");
});

test("Tables 2 and 5 and Figure 3 have both languages", () => {
  assert.match(read("table-2.md"), /\(Chinese\) +\| train +\| counted .* DIFFERS/);
  assert.match(read("table-2.md"), /\(Arabic\) +\| test +\| published .* 412 /);
  for (const name of ["table-5-zh.md", "table-5-ar.md"]) {
    assert.match(read(name), /\| 10 .*\d \[.*\n\| 12 .*not run.*\n\| 1 .*\d \[/);
  }
  assert.match(read("figure-3.svg"), /\(Chinese\)/);
  assert.match(read("figure-3.svg"), /\(Arabic\)/);
});

test("bad input is named before any run starts", async () => {
  for (const [path, given, cause] of [
    [ONTONOTES, { language: "en" }, /language of the paper.*en/],
    [ONTONOTES, { systems: ["yin-2019"] }, /yin-2019/],
    [ONTONOTES, { options: { "bert-finetuned": { block: 4 } } }, /Did you mean blocks/],
    [ONTONOTES, { layers: [13] }, /13/],
    [join(ROOT, "data/sample/zh.txt"), { language: "zh" }, /layout of OntoNotes/],
  ]) {
    const folder = scratch();
    await rejects(() => reproduce(path, { out: folder, onWarning() {}, ...given }), cause);
    assert.not.ok(readdirSync(folder).includes("zh"));
  }
});

test.run();
