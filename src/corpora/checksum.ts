import { sha256 } from "../support/hash.js";

/** A hash of decoded text that ignores what editors change: blank lines and spaces at line ends. */
export function contentHash(text: string): string {
  const lines = text.replace(/^\s*<\?xml [^>]*>/, "").split("\n");
  return sha256(
    lines
      .map((line) => line.trim())
      .filter(Boolean)
      .join("\n"),
  );
}

/** Run records hold this value: whatever changes it cuts them off from their corpus. */
export function corpusChecksum(rows: readonly (readonly string[])[]): string {
  return sha256(
    rows
      .map((row) => row.join("\t"))
      .sort()
      .join("\n"),
  );
}
