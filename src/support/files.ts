/** Files that are whole or absent, whatever kills or races the process that writes them. */
import { randomUUID } from "node:crypto";
import { constants, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, resolve, sep } from "node:path";
import { setTimeout } from "node:timers/promises";
import { getSystemErrorMap } from "node:util";
import type { z } from "zod";
import { errorAt, messageOf, validate } from "./errors.js";
import { warn, type WorkOptions } from "./progress.js";

/** A name beside `path` for work in progress, which no other process will choose. */
export function temporaryPath(path: string): string {
  return `${path}.${randomUUID().slice(0, 8)}.tmp`;
}

function statIfPresent(path: string): Promise<Stats | undefined> {
  return fs.stat(path).catch(() => undefined);
}

/** Words a failed write by the user's own path, where the system would name a temporary one. */
export function writeFailure(path: string, error: unknown): unknown {
  const { errno, code } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno ?? 0)?.[1];
  if (cause === undefined) return error;
  const isBlocked = code === "EEXIST" || code === "ENOTDIR";
  const reason = isBlocked ? "a file stands where a folder is needed" : cause;
  return errorAt(path, undefined, `cannot be written: ${reason} (${code})`);
}

/** Where a write to `path` lands, even through a link whose target does not exist yet. */
async function targetOf(path: string): Promise<string> {
  try {
    return await fs.realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    const link = await fs.readlink(path).catch(() => undefined);
    return link === undefined ? path : targetOf(resolve(await fs.realpath(dirname(path)), link));
  }
}

/** A FIFO, a device or an open descriptor is written to, and never replaced. */
function isStream(path: string, old: Stats | undefined): boolean {
  if (old?.isDirectory()) throw errorAt(path, undefined, "a folder. Name a file to write.");
  return old !== undefined && (!old.isFile() || /^\/dev\/(?:std|fd\/)/.test(path));
}

/** Only writing shows that a folder can be written: permissions say nothing of a full disk. */
async function tryWriting(folder: string): Promise<void> {
  await fs.mkdir(folder, { recursive: true });
  const probe = temporaryPath(resolve(folder, ".probe"));
  await fs.writeFile(probe, "\n").finally(() => fs.rm(probe, { force: true }));
}

/** Makes a folder for output, and fails now, not after the work, if it cannot be written. */
export async function checkOutputFolder(folder: string): Promise<void> {
  await tryWriting(folder).catch((error: unknown) => {
    throw writeFailure(folder, error);
  });
}

/**
 * Fails now, not after the work, if the file cannot be written, or if it is one of `inputs` or
 * lies in one of them, by whatever name. An input that is no path is passed over.
 */
export async function checkOutput(path: string, inputs: readonly string[] = []): Promise<void> {
  const old = await statIfPresent(path);
  if (isStream(path, old)) return;
  try {
    const target = await targetOf(path);
    for (const input of old ? inputs : []) {
      const own = await statIfPresent(input);
      const isSame = own?.ino === old!.ino && own.dev === old!.dev;
      if (isSame || (own?.isDirectory() && target.startsWith((await fs.realpath(input)) + sep))) {
        const cause = `${isSame ? "also the input" : `part of the input ${input}`}, which would be lost`;
        throw errorAt(path, undefined, `${cause}. Name another file to write.`);
      }
    }
    if (old) await fs.access(target, constants.W_OK);
    await tryWriting(dirname(target));
  } catch (error) {
    throw writeFailure(path, error);
  }
}

type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

/**
 * Readers see the old file or the whole new one, even if this process is killed. A symbolic link
 * stays one, and the file keeps its mode.
 */
export async function writeAtomically(path: string, content: Content): Promise<void> {
  try {
    const old = await statIfPresent(path);
    if (isStream(path, old)) return await fs.writeFile(path, content, { flag: "a" });
    const target = await targetOf(path);
    await fs.mkdir(dirname(target), { recursive: true });
    const temporary = temporaryPath(target);
    try {
      // Flushed where there is a file to lose, so that a power cut cannot leave an empty one.
      await fs.writeFile(temporary, content, { mode: old?.mode, flush: old !== undefined });
      if (old) await fs.chmod(temporary, old.mode);
      await fs.rename(temporary, target);
    } finally {
      await fs.rm(temporary, { force: true });
    }
  } catch (error) {
    throw writeFailure(path, error);
  }
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export async function writeJson(path: string, value: unknown): Promise<void> {
  await writeAtomically(path, jsonText(value));
}

export async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(await fs.readFile(path)));
  } catch (error) {
    throw errorAt(path, undefined, `cannot be read as JSON: ${messageOf(error)}`);
  }
  return validate(schema, value, path);
}

/** A holder renews its lock; one this old was left by a killed process. */
const STALE_MILLISECONDS = 15_000;

/** Runs `work` while no other process, on this machine or a shared disk, does so for `path`. */
export async function withLock<T>(
  path: string,
  options: WorkOptions,
  work: () => Promise<T>,
): Promise<T> {
  // It adds signal handlers as it loads, so only a process that locks should load it.
  const lockfile = await import("proper-lockfile");
  const onCompromised = (): void => warn(options, `another process took over ${path}`);
  for (let waited = false; ; waited = true) {
    const release = await fs
      .mkdir(dirname(path), { recursive: true })
      .then(() =>
        lockfile.lock(path, { realpath: false, stale: STALE_MILLISECONDS, onCompromised }),
      )
      .catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "ELOCKED") throw writeFailure(path, error);
      });
    if (release) return work().finally(() => release().catch(() => undefined));
    if (!waited) warn(options, `waiting for another process that is writing ${path}`);
    await setTimeout(500, undefined, { signal: options.signal });
  }
}
