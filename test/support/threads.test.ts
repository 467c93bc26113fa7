import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { allocatedCores, cpuQuota } from "../../src/support/threads.js";
import { scratch } from "../helpers/environment.js";

function quotaOf(memberships, files) {
  const root = scratch();
  const groups = Object.entries(files).map(([path, text]) => [`sys/fs/cgroup/${path}`, text]);
  for (const [path, text] of [["proc/self/cgroup", memberships], ...groups]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${text}\n`);
  }
  return cpuQuota(root);
}

test("a container's quota gives whole cores, and at least one", () => {
  const limits = ["200000 100000", "250000 100000", "50000 100000", "max 100000"];
  assert.equal(
    limits.map((limit) => quotaOf("0::/", { "cpu.max": limit })),
    [2, 2, 1, Infinity],
  );
  assert.is(cpuQuota(scratch()), Infinity);
});

test("the tightest group above the process counts", () => {
  const files = { "pod/cpu.max": "300000 100000", "pod/job/cpu.max": "800000 100000" };
  assert.is(quotaOf("0::/pod/job", files), 3);
});

test("version 1 is read, also where a container sees its group as the top", () => {
  const memberships = "4:cpuset:/\n3:cpu,cpuacct:/docker/abc\n0::/";
  const files = (quota) => ({ "cpu/cpu.cfs_quota_us": quota, "cpu/cpu.cfs_period_us": 100000 });
  assert.equal(
    [quotaOf(memberships, files(400000)), quotaOf(memberships, files(-1))],
    [4, Infinity],
  );
});

test("a Slurm job has the cores of its task, or else all that it was given on the node", () => {
  const node = { SLURM_CPUS_ON_NODE: "8" };
  const jobs = [{ ...node, SLURM_CPUS_PER_TASK: "2" }, node, {}];
  assert.equal(jobs.map(allocatedCores), [2, 8, Infinity]);
});

test.run();
