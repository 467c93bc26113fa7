// Every TypeScript example of the manual is compiled as a module of a user's own project, and run,
// unless the comment `<!-- not run: REASON -->` stands above it. Its links are followed too.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { writeFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cachePath } from "../src/support/paths.js";
import { ROOT, scratch, unless } from "./helpers/environment.js";
import { useTinyBert } from "./helpers/tiny-bert.js";

const isBuilt = existsSync(join(ROOT, "dist/index.js"));
const withBuild = unless(!isBuilt && "`npm run build` has not built the library", test);

const EXAMPLE = /(<!-- not run: .+ -->\s+)?^ *```(?:ts|typescript)\b.*\n([^]*?)^ *```$/dgm;

function examplesOf(page, text = readFileSync(join(ROOT, page), "utf8")) {
  return Array.from(text.matchAll(EXAMPLE), ({ 1: excuse, 2: source, indices }) => {
    const line = text.slice(0, indices[2][0]).split("\n").length;
    return { page, line, source, runs: !excuse, name: `${basename(page, ".md")}-${line}` };
  });
}

const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => file.endsWith(ending) && !file.startsWith("."))
    .map((file) => `${folder}/${file}`);

const pages = filesIn("docs", ".md");
const examples = ["README.md", ...pages].flatMap((page) => examplesOf(page));
const [FAULTY] = examplesOf("faulty.md", "Text.\n\n```ts\n\nawait loadRuns();\n```\n");

const project = scratch();

/** Writes each example's JavaScript beside it, and returns the errors as `page:line: cause`. */
function compile(all) {
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/prodrop"), "junction");
  for (const name of ["@types", "danfojs-node"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name), "junction");
  }
  for (const { name, source } of all) writeFileSync(join(project, `${name}.mts`), source);
  const program = ts.createProgram(
    all.map(({ name }) => join(project, `${name}.mts`)),
    {
      ...{ strict: true, skipLibCheck: true, lib: ["lib.es2023.d.ts"] },
      ...{ target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.NodeNext },
      ...{ types: ["node"], typeRoots: [join(project, "node_modules/@types")] },
    },
  );
  program.emit();
  return ts.getPreEmitDiagnostics(program).map(({ file, start, messageText }) => {
    const cause = ts.flattenDiagnosticMessageText(messageText, " ");
    const example = file && all.find(({ name }) => name === basename(file.fileName, ".mts"));
    if (!example) return cause;
    const { line } = file.getLineAndCharacterOfPosition(start);
    return `${example.page}:${example.line + line}: ${cause}`;
  });
}

withBuild("every example type-checks exactly as printed, and a faulty one would not", () => {
  const errors = compile([...examples, FAULTY]);
  assert.is(errors.join("\n"), "faulty.md:5: Cannot find name 'loadRuns'.");
});

test("most examples are run", () => {
  assert.ok(examples.filter(({ runs }) => runs).length > examples.length / 2);
});

const withoutCode = (text) => text.replace(/^ *```[^]*?^ *```$/gm, "");

/** As GitHub names a page's headings. */
function anchorsOf(path) {
  const headings = withoutCode(readFileSync(path, "utf8")).match(/(?<=^#+ ).+/gm) ?? [];
  return headings.map((it) =>
    it
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

const { files } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const PACKAGED = new Set([...files, "README.md", "LICENSE"]);
const isPackaged = (path) => PACKAGED.has(relative(ROOT, path).split(sep)[0]);

function badLinks(page, text) {
  const from = join(ROOT, page);
  return Array.from(
    withoutCode(text).matchAll(/(?:\]\(|src=")(?!https?:)([^\s)"]+)/g),
    ([, link]) => {
      const [file, anchor] = link.split("#");
      const to = file ? join(dirname(from), file) : from;
      if (!existsSync(to)) return `${page}: ${link} does not exist`;
      if (isPackaged(from) && !isPackaged(to)) return `${page}: ${link} is not packaged`;
      return anchor && !anchorsOf(to).includes(anchor) ? `${page}: ${link} names no heading` : [];
    },
  ).flat();
}

function proseOf(page) {
  const text = readFileSync(join(ROOT, page), "utf8");
  if (!page.endsWith(".ipynb")) return text;
  const cells = JSON.parse(text).cells.filter(({ cell_type }) => cell_type === "markdown");
  return cells.map(({ source }) => [source].flat().join("")).join("\n");
}

test("every link leads somewhere, also in the package, and a faulty one would not", () => {
  const others = [
    "data/sample/README.md",
    "data/written/README.md",
    ...filesIn("notebooks", ".ipynb"),
  ];
  const linking = ["README.md", "CHANGELOG.md", ...pages, ...others];
  assert.is(linking.flatMap((page) => badLinks(page, proseOf(page))).join("\n"), "");
  assert.equal(badLinks("docs/a.md", "[a](b.md) [b](../src) [c](resolve.md#d)"), [
    "docs/a.md: b.md does not exist",
    "docs/a.md: ../src is not packaged",
    "docs/a.md: resolve.md#d names no heading",
  ]);
});

test("the pages that comments and messages name exist", () => {
  const sources = [...filesIn("src", ".ts"), ...filesIn("notebooks", ".ipynb"), "CITATION.cff"];
  const named = sources.flatMap(
    (file) => readFileSync(join(ROOT, file), "utf8").match(/docs\/[\w-]+\.md/g) ?? [],
  );
  assert.ok(named.length > 0);
  assert.equal(
    named.filter((page) => !pages.includes(page)),
    [],
  );
});

// The shipped model needs its real encoder. Whatever is trained gets a tiny one, in an empty cache.
const REAL = { PRODROP_CACHE: cachePath(), PRODROP_ENCODER: "" };
await useTinyBert({ layers: 12 });
const { PRODROP_CACHE, PRODROP_ENCODER } = process.env;

for (const { page, line, source, name } of examples.filter(({ runs }) => runs)) {
  withBuild(`the example at ${page}:${line} runs in an empty folder`, async () => {
    const isShipped = source.includes('"small"');
    Object.assign(process.env, isShipped ? REAL : { PRODROP_CACHE, PRODROP_ENCODER });
    const { log } = console;
    console.log = () => {};
    process.chdir(scratch());
    try {
      await import(pathToFileURL(join(project, `${name}.mjs`)).href);
    } finally {
      console.log = log;
      process.chdir(ROOT);
    }
  });
}

test.run();
