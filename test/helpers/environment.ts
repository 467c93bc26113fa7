import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as assert from "uvu/assert";

export const ROOT = resolve(import.meta.dirname, "../..");

/** Corpora and scorer cases that may not be copied into this repository. */
export const SHARED = resolve(ROOT, "../shared");

/** `test`, or a stand-in that reports each test as skipped when `reason` is given. */
export function unless(reason, test) {
  return reason ? (name) => console.log(`SKIPPED ${name}: ${reason}`) : test;
}

export const withShared = (test) => unless(!existsSync(SHARED) && "../shared is absent", test);

const scratchFolders = [];
process.on("exit", () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

/** A new empty folder that is removed when the test file ends. */
export function scratch() {
  scratchFolders.push(mkdtempSync(join(tmpdir(), "prodrop-test-")));
  return scratchFolders.at(-1);
}

/** The built command line, as users run it. It starts in a quarter of the time that the source takes. */
export const CLI = join(ROOT, "dist/cli/main.js");

export function prodrop(args, { env = {}, ...options } = {}) {
  return spawnSync(process.execPath, [CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    env: { ...process.env, ...env },
    ...options,
  });
}

export async function rejects(work, pattern) {
  const error = await Promise.resolve()
    .then(work)
    .then(
      () => undefined,
      (caught) => caught,
    );
  assert.ok(error, `expected a failure that matches ${pattern}`);
  assert.match(error.message, pattern);
}

/** A test that is known to fail, with its right value. It fails once the product is mended. */
export function knownFailure(test, name, check) {
  test(`known failure: ${name}`, async () => {
    const failure = await Promise.resolve()
      .then(check)
      .catch((error) => error);
    assert.is(failure?.name, "Assertion", `${name} no longer fails so: make it a plain test`);
  });
}
