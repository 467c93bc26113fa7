import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, statfs, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { errorAt, InputError, messageOf } from "./errors.js";

/** A name beside `path` for work in progress, which no other process will choose. */
export function temporaryPath(path: string): string {
  return `${path}.${randomUUID().slice(0, 8)}.tmp`;
}

/** Readers see the old file or the whole new one, even if this process is killed. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const temporary = temporaryPath(path);
  try {
    await writeFile(temporary, content);
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}

export async function writeJson(path: string, value: unknown): Promise<void> {
  await writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Checks `value` against `schema`, naming `place` and the first field that is wrong. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, place: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw errorAt(place, undefined, path.length ? `${z.core.toDotPath(path)}: ${message}` : message);
}

export async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw errorAt(path, undefined, `cannot be read as JSON: ${messageOf(error)}`);
  }
  return validate(schema, value, path);
}

export function formatBytes(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${(bytes / 1e6).toFixed(0)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export async function freeSpace(folder: string): Promise<number> {
  await mkdir(folder, { recursive: true });
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

export async function requireFreeSpace(folder: string, bytes: number, use: string): Promise<void> {
  const free = await freeSpace(folder);
  if (free >= bytes) return;
  throw new InputError(
    `${folder} has ${formatBytes(free)} free, and ${use} needs ${formatBytes(bytes)}. ` +
      "Free some space (see `prodrop doctor --help`) or set PRODROP_CACHE to a larger disk.",
  );
}
