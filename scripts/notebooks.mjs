// Executes notebooks, each in a new kernel, and saves them fit to commit.
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import { runPython, setUpJupyter } from "./jupyter.mjs";
import { fail, parseArguments, ROOT } from "./setup.mjs";

const USAGE = `Usage: npm run notebooks [-- [NAME...] [--check]]

Executes notebooks, each in a new kernel, and saves their outputs in place.

  NAME     part of a file name in notebooks/, such as 04, or a notebook's path; all by default
  --check  only see that every cell runs, and change no notebook`;

const FOLDER = join(ROOT, "notebooks");

function findNotebooks(names) {
  const files = existsSync(FOLDER) ? readdirSync(FOLDER) : [];
  const all = files.filter((file) => file.endsWith(".ipynb")).sort();
  const paths = (names.length ? names : [""]).flatMap((name) => {
    // npm runs scripts in the project's root, and keeps the user's folder in INIT_CWD.
    const path = resolve(process.env.INIT_CWD ?? "", name);
    if (name.endsWith(".ipynb") && existsSync(path)) return [path];
    const found = all.filter((file) => file.includes(name));
    if (!found.length) fail(`no notebook matches "${name}". Known: ${all.join(", ") || "none"}.`);
    return found.map((file) => join(FOLDER, file));
  });
  return [...new Set(paths)];
}

const MACHINE_PATHS = [
  [process.env.PRODROP_CACHE && resolve(process.env.PRODROP_CACHE), "$PRODROP_CACHE"],
  [ROOT, "."],
  [homedir(), "~"],
].filter(([path]) => path && path !== sep);

/** Also takes the lists of lines in which a notebook stores text. */
function withoutMachinePaths(text) {
  return MACHINE_PATHS.reduce(
    (result, [path, name]) => result.replaceAll(path + sep, () => name + sep),
    [text].flat().join(""),
  ).split(/(?<=\n)/);
}

/** Drops finished progress lines, and joins a stream's pieces, whose bounds vary between runs. */
function tidyOutputs(outputs) {
  const kept = [];
  for (const output of outputs) {
    if (output.data && Object.values(output.data).every((value) => value.length === 0)) continue;
    if (output.text && output.name === kept.at(-1)?.name) kept.at(-1).text.push(...output.text);
    else kept.push(output);
  }
  for (const output of kept) {
    if (output.text) output.text = withoutMachinePaths(output.text);
    for (const type of Object.keys(output.data ?? {}).filter((name) => name.startsWith("text/"))) {
      output.data[type] = withoutMachinePaths(output.data[type]);
    }
  }
  return kept;
}

function saveTidied(executed, path) {
  const notebook = JSON.parse(readFileSync(executed, "utf8"));
  for (const cell of notebook.cells) {
    delete cell.metadata.execution;
    cell.outputs &&= tidyOutputs(cell.outputs);
  }
  writeFileSync(`${path}.tmp`, `${JSON.stringify(notebook, null, 1)}\n`);
  renameSync(`${path}.tmp`, path);
}

const { values, positionals } = parseArguments(USAGE, {
  options: { check: { type: "boolean" } },
  allowPositionals: true,
});
const paths = findNotebooks(positionals);
await setUpJupyter();

const scratch = mkdtempSync(join(tmpdir(), "prodrop-notebooks-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
for (const path of paths) {
  const started = Date.now();
  const executed = join(scratch, basename(path));
  console.error(`running ${basename(path)}`);
  const status = await runPython([join(ROOT, "scripts/execute_notebook.py"), path, executed]);
  if (status === 130) process.exit(status);
  if (status !== 0) process.exitCode = 1;
  else if (!values.check) saveTidied(executed, path);
  const seconds = Math.round((Date.now() - started) / 1000);
  console.log(`${status === 0 ? "ok  " : "FAIL"} ${basename(path)} (${seconds} s)`);
}
