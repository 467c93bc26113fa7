import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ESLint } from "eslint";
import ts from "typescript";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, ROOT } from "./helpers/environment.js";

const SOURCE = join(ROOT, "src");

function importsOf(file) {
  const { importedFiles } = ts.preProcessFile(readFileSync(join(SOURCE, file), "utf8"));
  return importedFiles
    .filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => join(dirname(file), fileName.replace(/js$/, "ts")));
}

test("no file imports itself by any way round, types and import() included", () => {
  const cleared = new Set();
  const visit = (file, path) => {
    assert.not(path.includes(file), [...path, file].join(" -> "));
    if (cleared.has(file)) return;
    for (const next of importsOf(file)) visit(next, [...path, file]);
    cleared.add(file);
  };
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith(".ts"));
  for (const file of files) visit(file, []);
  assert.ok(importsOf("cli/program.ts").length > 0);
});

test("the linter refuses each way of importing from a later folder", async () => {
  const eslint = new ESLint({ cwd: ROOT });
  const refuses = async (code) => {
    const [{ messages }] = await eslint.lintText(code, { filePath: "src/model/example.ts" });
    return messages.some(({ ruleId }) => ruleId === "no-restricted-syntax");
  };
  assert.ok(await refuses('import { a } from "../systems/rules.js";'));
  assert.ok(await refuses('export { a } from "../reports/table.js";'));
  assert.ok(await refuses('await import("../experiments/run.js");'));
  assert.ok(await refuses('export type A = import("../index.js").Run;'));
  assert.not(await refuses('await import("../neural/ops.js");'));
});

test("`prodrop resolve` loads nothing of systems, experiments or reports", () => {
  const hook = `import { writeSync } from "node:fs";
    export const load = (url, context, next) => (writeSync(2, "loads " + url + "\\n"), next(url, context));`;
  const asModule = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
  const register = `import { register } from "node:module"; register(${JSON.stringify(asModule(hook))});`;
  const stored = join(ROOT, "test/fixtures/stored-v1");
  const model = ["--model", join(stored, "entity-tagger"), "--encoder", join(stored, "encoder")];
  const args = ["--import", asModule(register), CLI, "resolve", "-", ...model];
  const { status, stderr } = spawnSync(process.execPath, args, {
    input: "Ana llegó.",
    encoding: "utf8",
  });
  assert.is(status, 0, stderr);
  const folders = new Set(
    stderr
      .split(join(ROOT, "dist/"))
      .slice(1)
      .map((path) => path.split("/")[0]),
  );
  assert.ok(folders.has("model"));
  assert.equal(
    ["systems", "experiments", "reports"].filter((folder) => folders.has(folder)),
    [],
  );
});

test.run();
