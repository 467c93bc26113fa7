// Runs every *.test.ts under test/ with uvu, or those whose path holds one of the arguments.
// Each file gets its own process: native runtimes and environment variables stay apart.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";

const filters = process.argv.slice(2);
const files = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  .sort();

let [passed, failed, skipped] = [0, 0, 0];
for (const file of files) {
  const started = Date.now();
  const run = spawnSync(process.execPath, ["--import", "tsx", join(import.meta.dirname, file)], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const output = stripVTControlCharacters(run.stdout);
  const count = (label) => Number(new RegExp(`^ +${label}: +(\\d+)`, "m").exec(output)?.[1] ?? 0);
  const skips = output.match(/^SKIPPED .*/gm) ?? [];
  const empty = count("Total") + skips.length === 0;
  const failures = Math.max(count("Total") - count("Passed"), run.status !== 0 || empty ? 1 : 0);
  passed += count("Passed");
  failed += failures;
  skipped += skips.length;
  const seconds = ((Date.now() - started) / 1000).toFixed(1);
  console.log(`${failures ? "FAIL" : "ok  "} ${file} (${count("Passed")} in ${seconds} s)`);
  for (const skip of skips) console.log(`     ${skip}`);
  if (failures) console.log(run.stdout, run.stderr);
}
if (skipped) console.log(`${skipped} skipped, for the reasons above`);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed || files.length === 0 ? 1 : 0;
