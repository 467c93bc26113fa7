import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadRuns } from "../../src/evaluation/store.js";
import { sweepLayers } from "../../src/experiments/sweep.js";
import { resolveFiles } from "../../src/model/text/files.js";
import { statusOf } from "../../src/slurm/tasks.js";
import { cachePath } from "../../src/support/paths.js";
import { CLI, ROOT, scratch, unless } from "../helpers/environment.js";
import { startHub } from "../helpers/hub.js";
import { slurmObstacle, startSlurm, until } from "../helpers/slurm.js";
import { tinyBert, useEmptyCache } from "../helpers/tiny-bert.js";

const obstacle = slurmObstacle();
const onCluster = unless(obstacle, test);
let slurm;
test.before(async () => obstacle || (slurm = await startSlurm()));
test.after(() => slurm?.stop());

process.env.PRODROP_THREADS = "1";
const AWKWARD = `it's "100%a" $HOME; é`;
const home = join(scratch(), `home ${AWKWARD}`);
mkdirSync(home);
process.chdir(home);

/** Not synchronous, since the Hub answers from this process. The login shell's threads must not count. */
const prodrop = (...words) =>
  new Promise((resolve) => {
    const env = { ...process.env, PRODROP_THREADS: "3" };
    execFile(process.execPath, [CLI, ...words], { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
const logOf = (folder, task) => readFileSync(join(folder, "logs", `${task}.log`), "utf8");
const predictionsIn = async (folder) =>
  (await loadRuns({ folder })).map(({ record, predictions }) => [record.id, predictions]);

onCluster(
  "a sweep of two shards, one cancelled and requeued, predicts as a plain one",
  async () => {
    const hub = await startHub();
    const realCache = cachePath();
    hub.reset(await tinyBert({ layers: 3 }));
    process.env.PRODROP_CACHE = realCache;
    useEmptyCache();
    const out = `runs ${AWKWARD}`;
    const { stdout, stderr } = await prodrop(
      ...["slurm", "sweep", "sample-es", "--encoder=tiny/bert", "--layers=2,3", "--seeds=1,2,3,4"],
      ...[
        "--set=units=[8]",
        "--set=epochs=8",
        "--force",
        "--shards=2",
        "--out",
        out,
        "--json",
        "--",
      ],
      ...["-p", "cpu", "--account=lab", "--time=9", "--mem=3G", "-c1", "--comment", AWKWARD],
    );
    assert.ok(stdout, stderr);
    const { folder, jobs } = JSON.parse(stdout);
    for (const { job } of jobs) {
      const shown = slurm.call("squeue", "--noheader", `--jobs=${job}`, "--format=%P %a %l %m %k");
      assert.is(shown.split("\n")[0], `cpu lab 9:00 3G ${AWKWARD}`);
    }

    const records = join(out, "sample-es");
    const hasRun = () =>
      existsSync(records) &&
      readdirSync(records).find((it) => /^paper.*layer-2.*run\.json$/i.test(it));
    const vectors = () =>
      readdirSync(cachePath("vectors"), { recursive: true }).map((name) => [
        name,
        statSync(cachePath("vectors", name)).mtimeMs,
      ]);
    const task = `${jobs[1].job}_1`;
    await until("the first shard's first run", hasRun);
    slurm.call("scontrol", "requeue", task);
    const encoded = vectors();
    const stateOf = () => slurm.call("squeue", "--noheader", `--jobs=${task}`, "--format=%T");
    await until("the requeue", () => stateOf() === "PENDING");
    const kept = await loadRuns({ folder: out, layers: 2 });
    assert.ok(kept.length < 4, "it was cancelled with runs left to do");
    assert.match((await statusOf(folder)).summary, `Job ${jobs[1].job}, shard: pending 1`);
    // Slurm would wait two minutes.
    slurm.call("scontrol", "update", `JobId=${task}`, "StartTime=now+2");
    await slurm.drained();

    const status = await statusOf(folder);
    assert.is(status.state, "gathered", status.summary);
    assert.match(
      logOf(folder, "shard-1"),
      /Restarts: 0[^]*CANCELLED.*REQUEUE[^]*Restarts: 1[^]*Done/,
    );
    assert.ok(existsSync(join(records, "figures/layer-sweep.png")));
    assert.equal(vectors(), encoded, "no shard encodes what the first array has");
    const runs = new Map(
      (await loadRuns({ folder: out })).map(({ record }) => [record.id, record]),
    );
    for (const { record } of kept) assert.equal(runs.get(record.id), record);
    assert.equal([...new Set([...runs.values()].map((it) => it.runtime.threads))], [1]);

    useEmptyCache();
    const plain = { layers: [2, 3], seeds: [1, 2, 3, 4], options: { units: [8], epochs: 8 } };
    await sweepLayers("sample-es", { ...plain, encoder: "tiny/bert", out: "plain" });
    assert.is(runs.size, 10);
    assert.equal(await predictionsIn(out), await predictionsIn("plain"));
  },
);

onCluster(
  "resolve names a cancelled shard, submits only that again, and joins the parts",
  async () => {
    useEmptyCache();
    const stored = join(ROOT, "test/fixtures/stored-v1");
    const model = { model: join(stored, "entity-tagger"), encoder: join(stored, "encoder") };
    const [texts, out] = [`texts ${AWKWARD}`, `answers ${AWKWARD}.jsonl`];
    mkdirSync(texts);
    for (const name of ["Ana", "Eva", "Luis", "Pedro"]) {
      writeFileSync(
        join(texts, `${name} %s.txt`),
        `${name} compró un gato. Sonrió. Venía de Lima.`,
      );
    }
    const flags = ["--model", model.model, "--encoder", model.encoder, "--lang=es", "--shards=2"];
    const submit = (...more) =>
      prodrop("slurm", "resolve", texts, "--out", out, ...flags, "--", "--export=NONE", ...more);

    const first = await submit("--partition=cpu", "--hold");
    const [array, last] = first.stdout.match(/(?<=^Job )\d+/gm) ?? assert.unreachable(first.stderr);
    assert.match((await submit("--partition=cpu")).stderr, `scancel ${array} ${last}`);
    slurm.call("scancel", `${array}_2`);
    slurm.call("scontrol", "release", `${array}_1,${last}`);
    await slurm.drained();
    const folder = `${out}.prodrop-slurm`;
    assert.match(logOf(folder, "gather"), "nothing was gathered. Missing shards: 2 of 2.");
    assert.not(existsSync(out));
    const stopped = await prodrop("slurm", "status", folder, "--json");
    assert.equal([stopped.status, JSON.parse(stopped.stdout).missing], [1, [2]]);

    assert.match((await submit("--partition=cpu")).stdout, /^Job \d+: shard 2\nJob \d+: gather\n/);
    await slurm.drained();
    assert.is((await statusOf(folder)).summary, `The answers for 4 documents are in ${out}.`);
    await resolveFiles(texts, { ...model, language: "es", out: "plain.jsonl" });
    assert.match(readFileSync(out, "utf8"), '"zeros":[{');
    assert.is(readFileSync(out, "utf8"), readFileSync("plain.jsonl", "utf8"));
  },
);

test.run();
