// The tasks run in this process, from a dry run's plan. cluster.test.ts has the real Slurm.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { resolveFiles } from "../../src/model/text/files.js";
import { submitResolve } from "../../src/slurm/resolve.js";
import { gather, runShard } from "../../src/slurm/tasks.js";
import { rejects, ROOT, scratch } from "../helpers/environment.js";
import { NAME, stubReader } from "../helpers/stub-reader.js";
import { useEmptyCache } from "../helpers/tiny-bert.js";

useEmptyCache();
// No squeue of this machine's own cluster is asked.
process.env.PATH = scratch();
const STORED = join(ROOT, "test/fixtures/stored-v1");
const MODEL = { model: join(STORED, "entity-tagger"), encoder: join(STORED, "encoder") };
const WORDS = { Pedro: NAME, Voy: { zero: "1s" }, Llegó: { zero: "3sm", chain: ["Pedro"] } };
const work = () => ({ reader: stubReader(WORDS), onWarning() {} });

function enter(files) {
  process.chdir(scratch());
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join("in", name)), { recursive: true });
    writeFileSync(join("in", name), content);
  }
}

const plan = (settings, shards, paths = ["in"]) =>
  submitResolve(
    paths,
    { ...MODEL, language: "es", ...settings },
    { shards, dryRun: true, sbatch: [], launcher: [], typed: [], onWarning() {} },
  );

const contentOf = (path) =>
  statSync(path).isFile()
    ? readFileSync(path, "utf8")
    : readdirSync(path).map((name) => [name, contentOf(join(path, name))]);

async function checkAgainstPlain(settings, count) {
  const { folder, shards } = await plan(settings, count);
  assert.ok(shards <= count);
  for (let shard = shards; shard > 0; shard--) await runShard(folder, "shard", shard, work());
  const { ok } = await gather(folder, work());
  const out = `plain-${settings.out}`;
  const { bad } = await resolveFiles("in", { language: "es", ...settings, ...work(), out });
  assert.equal([contentOf(settings.out), ok], [contentOf(out), bad === 0]);
  return shards;
}

test("tables cut anywhere give the plain output, with conversations and bad rows", async () => {
  const row = fc.tuple(
    fc.constantFrom("1", "2", ""),
    fc.constantFrom("Pedro ríe.", "Llegó.", "a,b"),
  );
  const forms = [{ out: "a.csv" }, { out: "a.jsonl" }, { out: "a.conllu", to: "conllu" }];
  const property = fc.asyncProperty(
    fc.array(fc.array(row, { maxLength: 5 }), { minLength: 1, maxLength: 3 }),
    fc.constantFrom(...forms),
    fc.integer({ min: 2, max: 5 }),
    async (tables, form, count) => {
      // Every other table has its columns the other way round.
      const textOf = (rows, at) =>
        [["chat", "text"], ...rows].map((it) => `${at % 2 ? it.toReversed() : it}\n`).join("");
      const all = [...tables, [["9", "Voy."]]];
      enter(Object.fromEntries(all.map((rows, at) => [`${at}.csv`, textOf(rows, at)])));
      await checkAgainstPlain({ ...form, group: "chat" }, count);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("texts get a file each, and one that cannot be read spoils no shard", async () => {
  enter({ "a.txt": "Voy.", "b.txt": "\0", "deep/c.txt": "Pedro ríe. Llegó." });
  assert.is(await checkAgainstPlain({ out: "filled" }, 8), 3);
});

const LINES = Array.from({ length: 8 }, (_, id) => {
  return `${JSON.stringify({ id, text: `Voy ${"x".repeat(7000)}.` })}\n`;
}).join("");

test("an interrupted shard of one large file goes on where it stopped", async () => {
  enter({ "a.jsonl": LINES });
  const { folder } = await plan({ out: "a.jsonl" }, 2);
  await runShard(folder, "shard", 1, work());
  const stop = new AbortController();
  const first = { ...work(), signal: stop.signal, onProgress: () => stop.abort() };
  await rejects(() => runShard(folder, "shard", 2, first), /abort/);
  await rejects(() => gather(folder, work()), /Missing shards: 2 of 2/);
  assert.is((await plan({ out: "a.jsonl" }, 5)).jobs[0].array, "2");
  const second = work();
  await runShard(folder, "shard", 2, second);
  const [before, after] = [first, second].map(({ reader }) => reader.calls.flat().length);
  assert.ok(before > 0 && after > 0 && before + after === 4, `${before} and ${after}`);
  await gather(folder, work());
  await resolveFiles("in", { language: "es", ...work(), out: "plain.jsonl" });
  assert.is(contentOf("a.jsonl"), contentOf("plain.jsonl"));
  assert.not(existsSync(join(folder, "parts")));
});

test("answers to other input or options are neither mixed in nor thrown away", async () => {
  enter({ "a.txt": "Voy.", "b.txt": "Voy." });
  const { folder } = await plan({ out: "in/filled" }, 2);
  await runShard(folder, "shard", 1, work());
  assert.is((await plan({ out: "in/filled" }, 2)).jobs[0].array, "2", "its parts are no input");
  await rejects(() => plan({ out: "in/filled", fill: "name" }, 2), /unfinished work on other/);
  appendFileSync("in/b.txt", " Llegó.");
  await rejects(() => runShard(folder, "shard", 2, work()), /b.txt: has changed/);
  await rejects(() => plan({ out: "in/filled" }, 2), /unfinished work on other/);
});

test("what every task would fail on is refused before any is submitted", async () => {
  enter({ "a.jsonl": '{"body":"Voy."}\n', "b.csv": "text\nVoy.\n", "c.csv": "id,text\n1,Voy.\n" });
  const out = "out.jsonl";
  await rejects(() => plan({ out }, 2, ["-"]), /standard input: the nodes cannot read/);
  await rejects(() => plan({ out }, 2, ["in/a.jsonl"]), /a.jsonl:1: has no field "text"/);
  await rejects(() => plan({ out: "out.csv" }, 2, ["in/b.csv", "in/c.csv"]), /other columns/);
  await rejects(() => plan({ out: "in/a.jsonl" }, 2), /also the input/);
  await rejects(() => plan({ out, model: "nowhere" }, 2), /no model.json here/);
});

test.run();
