/** Reads a user's text as it is: line ends and accents stay, since offsets must count them. */
import { createReadStream } from "node:fs";
import { decodeBytes } from "../formats/decode.js";
import { errorAt, InputError } from "../support/errors.js";

/** In UTF-16 units. It bounds memory, which grows with the text: see docs/performance.md. */
export const LONGEST_TEXT = 300_000;

/** The most that one UTF-16 unit takes in UTF-8. */
const BYTES_PER_UNIT = 3;

export function tooLong(name: string): InputError {
  const limit = LONGEST_TEXT.toLocaleString("en");
  return new InputError(`${name} has more than ${limit} characters. Resolve it in parts.`);
}

/** `-` is standard input. Reading stops as soon as the text is known to be too long. */
export async function readPlainText(path: string): Promise<string> {
  const name = path === "-" ? "standard input" : path;
  const parts: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const part of path === "-" ? process.stdin : createReadStream(path)) {
      bytes += part.length;
      if (bytes > BYTES_PER_UNIT * (LONGEST_TEXT + 1)) throw tooLong(name);
      parts.push(part);
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EISDIR") throw errorAt(name, undefined, "a folder, not a text file");
    if (code !== "ENOENT") throw error;
    throw errorAt(name, undefined, "no such file. To type the text, pipe it in and give -");
  }
  return decodeBytes(Buffer.concat(parts), name);
}
