/** What the cache holds, and removing from it only what prodrop made and can make again. */
import { existsSync } from "node:fs";
import { lstat, readdir, rm, rmdir } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { CATALOG } from "../corpora/catalog.js";
import { checksumOfPath } from "../corpora/read-path.js";
import { readReceipt } from "../neural/encoder/fetch.js";
import { hubModel } from "../neural/encoder/hub.js";
import { PINS } from "../neural/encoder/pins.js";
import { whileUnused } from "../support/cache.js";
import { errorAt, unknownName } from "../support/errors.js";
import { cacheFolder, isWritable } from "../support/paths.js";
import type { WorkOptions } from "../support/progress.js";

/**
 * Which of an entry of a part is ours: a pattern for the paths within it, `true` for all of it.
 * `PRODROP_CACHE` may be a project's folder, with a `models` or `corpora` of the user's own.
 */
type Owner = (entry: string, work: WorkOptions) => Promise<RegExp | boolean> | RegExp | boolean;

const ENCODER_FILES =
  /^(onnx|((config|tokenizer|tokenizer_config|prodrop-download)\.json|vocab\.txt|model\.safetensors|onnx\/model\.onnx)(\.partial(-of|\.lock)?)?)$/;

const PARTS: Readonly<Record<string, Owner>> = {
  vectors: (entry) =>
    /^v\d+-[0-9a-f]{12}-\w+$/.test(basename(entry)) && /^[0-9a-f]{32}(-layer\d+)?\.f16(\.lock)?$/,
  async models(entry) {
    const isPinned = [...PINS.keys()].some((name) => hubModel(name).folder === entry);
    return (isPinned || (await readReceipt(entry)) !== undefined) && ENCODER_FILES;
  },
  async corpora(entry, work) {
    const [, name, ending] = /^(.*)\.(tar\.gz|download)$/.exec(basename(entry)) ?? [];
    const known = CATALOG.find((corpus) => corpus.name === name && corpus.sources.length > 0);
    // A locked one is being fetched.
    if (!known || existsSync(join(entry, "..", `${name}.tar.gz.lock`))) return false;
    if (ending === "download") return true;
    return (
      (await checksumOfPath(entry, known.name, work).catch(() => undefined)) === known.checksum
    );
  },
  checkpoints: (entry) =>
    /-[0-9a-f]{16}$/.test(entry) &&
    /^(position\.json|(value|mean|variance|best)-\d+\.safetensors)$/,
  tensorflow: (entry) => /^\d+\.\d+\.\d+-linux-(x64|arm64)$/.test(basename(entry)),
};

/** Younger than this, a temporary file may belong to a process that is still running. */
const ABANDONED_MILLISECONDS = 3_600_000;

/** Links are never followed: what they lead to is not ours. */
async function pathsIn(folder: string, recursive: boolean): Promise<string[]> {
  if (!(await lstat(folder).catch(() => undefined))?.isDirectory()) return [];
  const entries = await readdir(folder, { recursive, withFileTypes: true });
  return entries.map(({ parentPath, name }) => join(parentPath, name));
}

/** Bytes in each part of the cache. */
export async function cacheUsage(): Promise<Record<string, number>> {
  const usage: Record<string, number> = {};
  for (const part of Object.keys(PARTS)) {
    usage[part] = 0;
    for (const path of await pathsIn(join(cacheFolder(), part), true)) {
      usage[part] += (await lstat(path).catch(() => undefined))?.size ?? 0;
    }
  }
  return usage;
}

async function removeAbandoned(folder: string): Promise<void> {
  for (const path of await pathsIn(folder, true)) {
    if (!/\.[0-9a-f]{8}\.tmp$/.test(path) || !existsSync(path)) continue;
    const age = Date.now() - (await lstat(path)).mtimeMs;
    if (age > ABANDONED_MILLISECONDS) await rm(path, { recursive: true, force: true });
  }
}

async function removeOurs(entry: string, ours: RegExp | boolean): Promise<void> {
  if (ours === true) await rm(entry, { recursive: true, force: true });
  if (typeof ours === "boolean") return;
  // Deepest first, so that a folder is empty by its turn unless it holds something of another's.
  for (const path of (await pathsIn(entry, true)).sort().reverse()) {
    const name = relative(entry, path).replaceAll(sep, "/");
    if (!ours.test(name.replace(/\.[0-9a-f]{8}\.tmp$/, ""))) continue;
    if ((await lstat(path)).isDirectory()) await rmdir(path).catch(() => undefined);
    else await rm(path);
  }
  await rmdir(entry).catch(() => undefined);
}

/**
 * Removes the named parts, and temporary files that killed processes left behind. Returns what it
 * kept of those parts.
 */
export async function pruneCache(parts: readonly string[], work: WorkOptions): Promise<string[]> {
  const [root, known] = [cacheFolder(), Object.keys(PARTS)];
  const unknown = parts.find((part) => !known.includes(part));
  if (unknown !== undefined) throw unknownName("part of the cache", unknown, known);
  if (!isWritable(root)) throw errorAt(root, undefined, "read-only, so nothing was removed");
  for (const part of known) if (part !== "tensorflow") await removeAbandoned(join(root, part));
  if (parts.length === 0) return [];
  return whileUnused(work, async () => {
    const kept: string[] = [];
    for (const part of parts) {
      const folder = join(root, part);
      for (const entry of await pathsIn(folder, false)) {
        const isLink = (await lstat(entry)).isSymbolicLink();
        await removeOurs(entry, !isLink && (await PARTS[part]!(entry, work)));
      }
      const isLink = (await lstat(folder).catch(() => undefined))?.isSymbolicLink();
      kept.push(...(isLink ? [folder] : await pathsIn(folder, false)));
    }
    return kept;
  });
}
