// Each command that writes is killed, or runs out of room, at seeded points. A limit on the size
// of files stands for a full disk: the kernel cuts a write short, and fails the next.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readManifest } from "../../src/model/saved.js";
import { sha256 } from "../../src/support/hash.js";
import { Random } from "../../src/support/random.js";
import { CLI, ROOT, scratch } from "../helpers/environment.js";
import { useTinyBert } from "../helpers/tiny-bert.js";

await useTinyBert();
const STORED = join(ROOT, "test/fixtures/stored-v1");
const inputs = scratch();
const MODEL = `--model ${STORED}/entity-tagger --encoder ${STORED}/encoder`;
const PRELOAD = join(ROOT, "test/helpers/kill-at.mjs");

function run(line, cwd, { blocks = "unlimited", killAt = "" } = {}) {
  const script = `ulimit -f ${blocks}; exec "$0" --import "$1" "$2" ${line}`;
  const args = ["-c", script, process.execPath, PRELOAD, CLI];
  const env = { ...process.env, WATCHED: cwd, KILL_AT: killAt };
  return spawnSync("sh", args, { cwd, env, encoding: "utf8" });
}

/** What differs between two runs of one command. */
const PASSING = /"(createdAt|peakMegabytes|prepare|train|predict|all systems and settings)": .*/g;

/** A checksum of each finished file. A model counts as opened, which checks it against its weights. */
async function stateOf(folder) {
  if (readdirSync(folder).includes("model")) await readManifest(join(folder, "model"));
  const names = readdirSync(folder, { recursive: true }).filter(
    (name) => !/\.tmp|\.part|\.progress/.test(name) && statSync(join(folder, name)).isFile(),
  );
  const checksum = (name) =>
    sha256(readFileSync(join(folder, name), "latin1").replace(PASSING, ""));
  return Object.fromEntries(names.map((name) => [name, checksum(name)]));
}

function copyOf(folder) {
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

function succeed(line, folder) {
  const { status, stderr } = run(line, folder);
  assert.is(status, 0, `${line}: ${stderr}`);
  return Number(/changes: (\d+)/.exec(stderr)[1]);
}

for (const system of ["nearest-np", "nearest-subject"]) {
  succeed(`evaluate sample-es --system ${system} --split test --out runs`, inputs);
}
succeed("convert sample-es --split dev --out dev.conllu", inputs);
succeed("convert sample-es --split test --out test.conllu", inputs);
writeFileSync(join(inputs, "dev.txt"), "Ana vino. Habló.\n");
writeFileSync(join(inputs, "test.txt"), "Luis compró un barco. Era viejo.\n".repeat(60));

const TREES = "--set trees=2";
const SWEEP = "--layers 1 --set epochs=1 --set units=[4] --shard 1/1 --force";
// Each has its number of trials, and a line whose OLD|NEW makes the old files and then the new.
writeFileSync(
  join(inputs, "tagged.conllu"),
  "# text = Vino\n1\tVino\tvenir\tVERB\t_\tVerbForm=Fin\t0\troot\t_\t_\n\n",
);

const COMMANDS = [
  [20, "convert sample-es --split dev|test --out out.conllu"],
  [24, `train sample-es --system crete ${TREES} --seed 1|2 --out model`],
  [14, "evaluate sample-es --system nearest-np --split dev|test --out runs"],
  [8, `cross-validate sample-es --folds 2 --settings gold-clusters ${TREES} --seed 1|2`],
  [8, `score-detectors ${inputs}/tagged.conllu`],
  [8, `report sample-es --from ${inputs}/runs --out report.html`],
  [6, `sweep sample-es ${SWEEP} --seeds 1|2`],
  [6, `resolve ${inputs}/dev|test.txt ${MODEL} --out out.txt`],
  [6, `predict ${inputs}/dev|test.conllu ${MODEL} --out out.conllu`],
  [4, `figures --from ${inputs}/runs --out figures`],
];

const random = new Random(16);
for (const [trials, lines] of COMMANDS) {
  const [before, line] = ["$1", "$2"].map((part) => lines.replace(/(\w+)\|(\w+)/, part));
  test(`${line.split(" ")[0]}: ${trials} kills and full disks leave whole files`, async () => {
    const old = scratch();
    succeed(before, old);
    const done = copyOf(old);
    const changes = succeed(line, done);
    const [was, wanted] = [await stateOf(old), await stateOf(done)];
    const largest = Math.max(...Object.keys(wanted).map((name) => statSync(join(done, name)).size));
    let failures = 0;
    for (let trial = 0; trial < trials; trial++) {
      const folder = copyOf(old);
      const fault =
        trial % 2 ? { blocks: random.below(largest / 512) } : { killAt: 1 + random.below(changes) };
      const { status, stderr } = run(line, folder, fault);
      const [found, place] = [await stateOf(folder), `${JSON.stringify(fault)}: ${stderr}`];
      for (const name of Object.keys({ ...was, ...found })) {
        assert.ok([was[name], wanted[name]].includes(found[name]), `${name} after ${place}`);
        assert.ok(found[name], `${name} was lost after ${place}`);
      }
      if (status === 0) assert.equal(found, wanted, place);
      else failures++;
      assert.not.match(stderr, /^ +at /m, place);
    }
    assert.ok(failures >= trials / 2, `only ${failures} trials failed`);
  });
}

test("standard output that does not fit is a failure", () => {
  for (const line of ["convert sample-es", "stats sample --json"]) {
    const { status, stderr } = run(`${line} > out`, scratch(), { blocks: 1 });
    assert.is(status, 1);
    assert.match(stderr, "error: standard output: cannot be written");
  }
});

test.run();
