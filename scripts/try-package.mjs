// npm run try-package: installs prodrop into empty folders, from a tarball and from this clone's
// last commit, and uses each as a stranger would. It takes some minutes, so run it before a release.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fail, ROOT } from "./setup.mjs";

const SENTENCE = "Maria wróciła już z Francji. Spędziła tam miesiąc.";
const PROGRAM = `import { loadCorpus, resolve, type Resolution, stats } from "prodrop";

const result: Resolution = await resolve(${JSON.stringify(SENTENCE)});
const { documents } = await stats(await loadCorpus("sample-pl"));
console.log(result.zeros[0]?.antecedent?.text, documents);
`;

function output(folder, command, args, input) {
  const options = { cwd: folder, input, encoding: "utf8", shell: process.platform === "win32" };
  const { status, stdout, stderr } = spawnSync(command, args, options);
  if (status !== 0) fail(`${command} ${args.join(" ")} failed in ${folder}:\n${stdout}${stderr}`);
  return stdout;
}

function expect(what, holds) {
  if (!holds) fail(`${what}: no`);
  console.log(`  ${what}: yes`);
}

function tryInstalled(source) {
  console.log(`From ${source}`);
  const folder = mkdtempSync(join(tmpdir(), "prodrop-user-"));
  const npx = (args, input) => output(folder, "npx", ["--no", "--", ...args], input);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  output(folder, "npm", ["install", "--no-audit", "--no-fund", source, "typescript@5"]);
  expect(
    "resolve answers",
    npx(["prodrop", "resolve", "-"], SENTENCE).includes("[Maria] Spędziła"),
  );
  npx(["prodrop", "sweep", "sample", "--layers", "1,2", "--set", "epochs=2"]);
  expect("sweep draws", existsSync(join(folder, "runs/sample/figures/layer-sweep.png")));
  writeFileSync(join(folder, "main.ts"), PROGRAM);
  npx(["tsc", "--strict", "--module", "nodenext", "--target", "es2022", "main.ts"]);
  expect("a program type-checks and runs", /^Maria .*12/.test(output(folder, "node", ["main.js"])));
  rmSync(folder, { recursive: true });
}

const packed = mkdtempSync(join(tmpdir(), "prodrop-packed-"));
output(ROOT, "npm", ["pack", "--pack-destination", packed]);
tryInstalled(join(packed, readdirSync(packed)[0]));
rmSync(packed, { recursive: true });
tryInstalled(`git+${pathToFileURL(ROOT)}`);
