// These tests use the small shipped model and the real encoder.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, prodrop, ROOT, scratch, unless } from "../helpers/environment.js";
import { PYTHON } from "../helpers/udapi.js";

const pandasMissing =
  spawnSync(PYTHON, ["-c", "import pandas"]).status !== 0 &&
  `${PYTHON} lacks pandas: pip install pandas, or set PRODROP_PYTHON`;

unless(pandasMissing, test)("the manual's Python example gets each answer as it asks", () => {
  const [, example] = /```python\n([^]*?)```/.exec(
    readFileSync(join(ROOT, "docs/resolve.md"), "utf8"),
  );
  const folder = scratch();
  const command = [process.execPath, CLI].map((word) => `'${word}'`).join(" ");
  writeFileSync(join(folder, "prodrop"), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  const env = { ...process.env, PATH: folder + delimiter + process.env.PATH };
  const { stdout, stderr } = spawnSync(PYTHON, ["-c", example], {
    env,
    encoding: "utf8",
    timeout: 180_000,
  });
  assert.is(stdout, "Vive\n", stderr);
});

test("a bad record is reported, the others are answered, and the exit code says so", () => {
  const input = '{"body":"a"}\n{"text":"Lucía compró un barco. Vive en el puerto."}\n';
  const { status, stdout, stderr } = prodrop("resolve - --from jsonl --model small".split(" "), {
    input,
  });
  assert.is(status, 1);
  assert.match(stderr, 'error: standard input:1: has no field "text". Its fields are: body.');
  assert.match(JSON.parse(stdout.split("\n")[1]).filled, /\] Vive/);
});

test("a process that fails ends, although its caller keeps its input open", async () => {
  const args = [CLI, ..."resolve - --from jsonl --model no-such-folder".split(" ")];
  const child = spawn(process.execPath, args, { timeout: 60_000 });
  child.stdin.write('{"text":"Hola."}\n');
  assert.equal(await once(child, "exit"), [1, null]);
});

test.run();
