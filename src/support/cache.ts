/** What the cache folder holds, and removing what can be made again. */
import { existsSync } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { unknownName } from "./errors.js";
import { cachePath } from "./paths.js";

/** Only these are ever removed, so a `PRODROP_CACHE` that holds other things loses none. */
const PARTS = ["vectors", "models", "corpora", "checkpoints", "tensorflow"] as const;

/** Younger than this, a temporary file may belong to a process that is still running. */
const ABANDONED_MILLISECONDS = 3_600_000;

async function pathsUnder(folder: string): Promise<string[]> {
  if (!existsSync(folder)) return [];
  const entries = await readdir(folder, { withFileTypes: true });
  const paths = entries.map(async (entry) => {
    const path = join(folder, entry.name);
    return [path, ...(entry.isDirectory() ? await pathsUnder(path) : [])];
  });
  return (await Promise.all(paths)).flat();
}

/** Bytes in each part of the cache. */
export async function cacheUsage(): Promise<Record<string, number>> {
  const usage: Record<string, number> = {};
  for (const part of PARTS) {
    usage[part] = 0;
    for (const path of await pathsUnder(cachePath(part))) {
      usage[part] += (await lstat(path).catch(() => undefined))?.size ?? 0;
    }
  }
  return usage;
}

/** Removes the named parts, and temporary files that killed processes left behind. */
export async function pruneCache(parts: readonly string[]): Promise<void> {
  const unknown = parts.find((part) => !PARTS.some((known) => known === part));
  if (unknown !== undefined) throw unknownName("part of the cache", unknown, PARTS);
  for (const part of parts) await rm(cachePath(part), { recursive: true, force: true });
  for (const part of PARTS.filter((each) => each !== "tensorflow")) {
    for (const path of await pathsUnder(cachePath(part))) {
      if (!/\.[0-9a-f]{8}\.tmp$/.test(path) || !existsSync(path)) continue;
      const age = Date.now() - (await lstat(path)).mtimeMs;
      if (age > ABANDONED_MILLISECONDS) await rm(path, { recursive: true, force: true });
    }
  }
}
