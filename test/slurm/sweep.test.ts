// The tasks run in this process, from a dry run's plan. cluster.test.ts has the real Slurm.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { submitSweep } from "../../src/slurm/sweep.js";
import { gather, runShard, statusOf } from "../../src/slurm/tasks.js";
import { cachePath } from "../../src/support/paths.js";
import { rejects, scratch, SHARED, withShared } from "../helpers/environment.js";
import { useTinyBert } from "../helpers/tiny-bert.js";

await useTinyBert();
// No squeue of this machine's own cluster is asked.
process.env.PATH = scratch();
const QUIET = { onWarning() {} };
const SETTINGS = { layers: [1, 2], options: { units: [8], epochs: 1 } };
const plan = (settings, corpus = "sample-es") =>
  submitSweep(
    corpus,
    { ...SETTINGS, ...settings },
    { ...QUIET, shards: 8, dryRun: true, sbatch: [], launcher: [], typed: [] },
  );
const arraysOf = async (settings) => (await plan(settings)).jobs.map(({ array }) => array);

test("the same sweep again plans only the shards whose runs are not recorded", async () => {
  const out = scratch();
  const { folder, shards } = await plan({ out });
  assert.is(shards, 2);
  await runShard(folder, "shard", 1, QUIET);
  assert.equal((await statusOf(folder)).missing, [2]);
  assert.equal(await arraysOf({ out }), ["1-2", "2", undefined]);
  await runShard(folder, "shard", 2, QUIET);
  assert.equal(await arraysOf({ out }), [undefined]);

  assert.equal(await arraysOf({ out, force: true }), ["1-2", "1-2", undefined]);
  await runShard(folder, "shard", 2, QUIET);
  assert.equal(await arraysOf({ out, force: true }), ["1-2", "1", undefined]);
  await runShard(folder, "shard", 1, QUIET);
  rmSync(join(out, "sample-es"), { recursive: true });
  await rejects(() => gather(folder, QUIET), /4 of 4 runs have gone/);
});

test("a mistyped setting is refused before any job", async () => {
  await rejects(() => plan({ out: scratch(), layers: [1, 9] }), /invalid layer: 9/);
  await rejects(() => plan({ out: scratch(), baselines: ["nearest-n"] }), /Did you mean/);
});

withShared(test)("a named corpus is fetched to the cache before any job", async () => {
  process.env.PRODROP_MIRROR = join(SHARED, "corpora");
  await plan({ out: scratch(), layers: [1], testOn: ["sample-pl+gaps-zh"] });
  assert.ok(existsSync(cachePath("corpora", "gaps-zh.tar.gz")));
});

test.run();
