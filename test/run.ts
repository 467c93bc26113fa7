// Runs every *.test.ts under test/ with uvu, or those whose path holds one of the arguments.
// Each file gets its own process: native runtimes and environment variables stay apart.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";

const filters = process.argv.slice(2);
const files = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  .sort();

let [passed, failed, skipped] = [0, 0, 0];

async function runFile(file) {
  const started = Date.now();
  const args = ["--import", "tsx", join(import.meta.dirname, file)];
  // Files run side by side, so each keeps to one thread. One that hangs is ended, and fails.
  const env = { PRODROP_THREADS: "1", ...process.env };
  const [error, stdout, stderr] = await new Promise((resolve) => {
    const options = { env, maxBuffer: 2 ** 28, timeout: 1_200_000 };
    execFile(process.execPath, args, options, (...outcome) => resolve(outcome)).stdin.end();
  });
  const output = stripVTControlCharacters(stdout);
  const count = (label) => Number(new RegExp(`^ +${label}: +(\\d+)`, "m").exec(output)?.[1] ?? 0);
  const skips = output.match(/^SKIPPED .*/gm) ?? [];
  const empty = count("Total") + skips.length === 0;
  const failures = Math.max(count("Total") - count("Passed"), error || empty ? 1 : 0);
  passed += count("Passed");
  failed += failures;
  skipped += skips.length;
  const seconds = ((Date.now() - started) / 1000).toFixed(1);
  console.log(`${failures ? "FAIL" : "ok  "} ${file} (${count("Passed")} in ${seconds} s)`);
  for (const skip of skips) console.log(`     ${skip}`);
  if (failures) console.log(stdout, stderr);
}

const waiting = [...files];
const workers = Array.from({ length: Math.min(availableParallelism(), 4) }, async () => {
  while (waiting.length > 0) await runFile(waiting.shift());
});
await Promise.all(workers);

if (skipped) console.log(`${skipped} skipped, for the reasons above`);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed || files.length === 0 ? 1 : 0;
