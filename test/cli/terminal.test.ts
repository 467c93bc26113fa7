import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cachePath } from "../../src/support/paths.js";
import { CLI, ROOT, scratch } from "../helpers/environment.js";
import { useTinyBert } from "../helpers/tiny-bert.js";

await useTinyBert();

function shell(script, cwd = scratch()) {
  const program = `prodrop() { "${process.execPath}" "${CLI}" "$@"; }`;
  return { ...spawnSync("sh", ["-c", `${program}; ${script}`], { cwd, encoding: "utf8" }), cwd };
}

const CONVERT = "prodrop convert sample-es --split dev";
const converted = shell(CONVERT).stdout;

test("--out writes through a link, a FIFO and a device, and keeps a file's mode", () => {
  const { status, stdout, stderr, cwd } = shell(
    `set -e; echo old > real; chmod 640 real; ln -s real link; ln -s later dangling; mkfifo fifo
    ${CONVERT} --out link; ${CONVERT} --out dangling; echo first > log
    ${CONVERT} --out /dev/stdout >> log; ${CONVERT} --out fifo & cat fifo; wait`,
  );
  assert.equal([status, stdout], [0, converted], stderr);
  const [read, kind] = [
    (name) => fs.readFileSync(join(cwd, name), "utf8"),
    (name) => fs.lstatSync(join(cwd, name)),
  ];
  assert.equal(["real", "later", "log"].map(read), [converted, converted, `first\n${converted}`]);
  assert.ok(
    kind("link").isSymbolicLink() && kind("dangling").isSymbolicLink() && kind("fifo").isFIFO(),
  );
  assert.is(kind("real").mode & 0o777, 0o640);
});

test("no command writes over its input, by whatever name, or to a folder", () => {
  const cwd = scratch();
  fs.writeFileSync(join(cwd, "es.conllu"), converted);
  fs.symlinkSync("es.conllu", join(cwd, "link"));
  for (const [line, cause] of [
    ["convert es.conllu --out ./es.conllu", /also the input/],
    ["convert . --out link", /part of the input/],
    ["report es.conllu --out link", /also the input/],
    ["convert es.conllu --out .", /a folder. Name a file/],
  ]) {
    const { status, stderr } = shell(`prodrop ${line}`, cwd);
    assert.is(status, 1);
    assert.match(stderr, cause);
  }
  assert.is(fs.readFileSync(join(cwd, "es.conllu"), "utf8"), converted);
});

test("a sweep whose reader has left still draws its figures", () => {
  const sweep = "prodrop sweep sample-es --layers 1,2 --set epochs=1 --set 'units=[4]'";
  const { cwd } = shell(`(${sweep} 2>&1; echo $? > status) | true`);
  assert.is(fs.readFileSync(join(cwd, "status"), "utf8"), "0\n");
  assert.ok(fs.existsSync(join(cwd, "runs/sample-es/figures/layer-sweep.png")));
});

/** Signals a program once it is training, checks that it ends by that signal, and gives what it said. */
async function interrupted(args, signal) {
  // Progress is drawn at once on a terminal, and so shows when training is under way.
  const tty = "data:text/javascript,process.stderr.isTTY=true";
  const env = { ...process.env, PRODROP_SKIP_SETUP: "1" };
  const child = spawn(process.execPath, ["--import", tty, ...args], { cwd: scratch(), env });
  const closed = once(child, "close");
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  while (!/dev F/.test(said) && child.exitCode === null) await setTimeout(20);
  child.kill(signal);
  assert.equal(await closed, [null, signal], said);
  return said;
}

for (const [seed, signal] of ["SIGINT", "SIGTERM"].entries()) {
  test(`${signal} during training writes a checkpoint, and ends the command by that signal`, async () => {
    const system = ["--system", "paper-compact", "--layers=1", "--set=epochs=10000"];
    await interrupted(
      [CLI, "train", "sample-es", ...system, `--seed=${seed}`, "--out", scratch()],
      signal,
    );
    const saved = fs.readdirSync(cachePath("checkpoints"), { recursive: true });
    assert.is(saved.filter((name) => name.endsWith("position.json")).length, seed + 1);
  });
}

test("Ctrl-C ends `npm start` without a stack", async () => {
  assert.not.match(await interrupted([join(ROOT, "scripts/start.mjs")], "SIGINT"), /Error|^ +at /m);
});

test.run();
