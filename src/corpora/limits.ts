import { errorAt } from "../support/errors.js";
import { formatBytes } from "../support/disk-space.js";

/** Each is several times what the largest real corpus needs. docs/corpora.md lists them. */
export const LIMITS = {
  /** CorefUD's largest file has about 130 MB, and a string in Node.js holds about 512 MB. */
  fileBytes: 400e6,
  /** All of OntoNotes unpacks to several GB, and most of it is passed over. */
  archiveBytes: 30e9,
  /** The files that are read from an archive are held in memory. */
  heldBytes: 2e9,
  /** Annotated text packs about 20 to 1. */
  expansionRatio: 300,
  /** Below this size, any ratio is harmless. */
  expansionAllowance: 20e6,
  files: 500_000,
  folderDepth: 32,
} as const;

export function checkFileSize(file: string, bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  const cause = `has ${formatBytes(bytes)}, and the limit is ${formatBytes(LIMITS.fileBytes)}`;
  throw errorAt(file, undefined, `${cause}. Split it into several files in one folder.`);
}

export function checkFileCount(place: string, count: number): void {
  if (count <= LIMITS.files) return;
  throw errorAt(place, undefined, `holds more than ${LIMITS.files} files, which is the limit`);
}

/** The most that `packedBytes` of compressed data may unpack to. */
export function expansionLimit(packedBytes: number): number {
  const allowed = Math.max(LIMITS.expansionAllowance, packedBytes * LIMITS.expansionRatio);
  return Math.min(allowed, LIMITS.archiveBytes);
}
