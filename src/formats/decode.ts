import { errorAt } from "../support/errors.js";

/** A file's text exactly as it is, but for a byte order mark. */
export function decodeBytes(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const before = new TextDecoder(encoding).decode(bytes).split("\uFFFD", 1)[0]!;
    throw errorAt(
      file,
      before.split(/\r\n?|\n/).length,
      `is not valid ${encoding.toUpperCase()}. If it is in a legacy encoding such as ` +
        "Windows-1252, Shift JIS or GBK, save it as UTF-8.",
    );
  }
}

/** A file's bytes as readers take them: no byte order mark, NFC, and `\n` line ends. */
export function decodeText(bytes: Uint8Array, file: string): string {
  return decodeBytes(bytes, file)
    .replace(/\r+\n|\r/g, "\n")
    .normalize("NFC");
}

export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}
