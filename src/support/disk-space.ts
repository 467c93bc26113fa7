import { mkdir, statfs } from "node:fs/promises";
import { InputError } from "./errors.js";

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
