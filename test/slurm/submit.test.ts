// Stand-ins for Slurm's commands note their arguments. cluster.test.ts has the real ones.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { rangesOf } from "../../src/slurm/job-folder.js";
import { submit } from "../../src/slurm/submit.js";
import { rejects, scratch } from "../helpers/environment.js";

const AWKWARD = `it's "100%a" $(false) \`false\`\n#SBATCH é`;
const bin = scratch();
process.env.PATH = bin;
const home = join(scratch(), AWKWARD);
mkdirSync(home);
process.chdir(home);

/** sbatch answers with a job's number and its cluster, and refuses the script of one step. */
function standIns(refused = "none") {
  const calls = join(scratch(), "calls");
  const note = `printf '%s\\0' "\${0##*/}" "$@" >>${calls}; printf '\\1' >>${calls}`;
  const answer = `case "$*" in *${refused}.sh) echo 'sbatch: error: too many jobs' >&2; exit 1;;
    *encode.sh) echo '11;west';; *shard.sh) echo '12;west';; *) echo '13;west';; esac`;
  writeFileSync(join(bin, "sbatch"), `#!/bin/sh\n${note}\n${answer}\n`, { mode: 0o755 });
  writeFileSync(join(bin, "scancel"), `#!/bin/sh\n${note}\n`, { mode: 0o755 });
  return () =>
    (existsSync(calls) ? readFileSync(calls, "utf8").split("\0\x01").slice(0, -1) : []).map(
      (call) => call.split("\0"),
    );
}

const PLANNED = { kind: "sweep", shards: 4, pending: [1, 3, 4], encodes: true, work: {} };
const send = (options) =>
  submit("job", async () => PLANNED, {
    shards: 4,
    sbatch: [],
    launcher: [],
    typed: [],
    ...options,
  });

test("a dry run submits nothing, and its lines make the calls of a real submission", async () => {
  const options = { atOnce: 2, sbatch: ["-pbatch", "--comment", AWKWARD, "-d", "afterok:7"] };
  const byHand = standIns();
  const { jobs } = await send({ ...options, dryRun: true });
  assert.equal(byHand(), []);
  execFileSync("/bin/sh", ["-c", jobs.map(({ line }) => line).join("\n")]);
  const calls = standIns();
  await send(options);
  assert.equal(byHand(), calls());
  assert.equal(
    calls().map((words) => words.slice(3, -1)),
    [
      [...options.sbatch, "--array=1-4%2"],
      [...options.sbatch, "--array=1,3-4%2", "--dependency=afterany:11,afterok:7"],
      [...options.sbatch, "--dependency=afterany:12,afterok:7"],
    ],
  );
});

test("a script gives its task the folder, the cache and no thread count, as text", async () => {
  Object.assign(process.env, { PRODROP_CACHE: "cache", HF_TOKEN: "secret" });
  const report = `printf '%s\\0' "$PWD" "$PRODROP_CACHE" "$PRODROP_THREADS" "$@"`;
  const { folder, jobs } = await send({ dryRun: true, launcher: ["/bin/sh", "-c", report, "-"] });
  const env = { SLURM_ARRAY_TASK_ID: "3", PRODROP_THREADS: "64" };
  const said = execFileSync("/bin/sh", [join(folder, "shard.sh")], { env, cwd: "/" });
  const expected = [home, join(home, "cache"), "", "slurm", "task", folder, "shard", "3", ""];
  assert.equal(String(said).split("\0"), expected);
  assert.not.match(jobs[0].script, "secret");
});

test("where Slurm refuses a job, its words are shown and the earlier jobs are cancelled", async () => {
  const calls = standIns("gather");
  await rejects(() => send({ sbatch: ["-M", "west"] }), /sbatch: error: too many jobs/);
  assert.equal(calls().at(-1), ["scancel", "--clusters=west", "12", "11"]);
});

test("options that would break the chain are refused", async () => {
  const calls = standIns();
  for (const word of ["--array=1-3", "-a1-3", "-W", "--wrap=ls", "--test-only", "-Q"]) {
    await rejects(() => send({ sbatch: [word] }), /cannot be used here/);
  }
  assert.equal(calls(), []);
});

test("numbers are joined into ranges", () => {
  assert.equal([[], [2], [1, 2, 3, 5, 7, 8]].map(rangesOf), ["", "2", "1-3,5,7-8"]);
});

test.run();
