// Cuts a file of notation into documents at its `# key = value` lines.
import { errorAt, unknownName } from "../support/errors.js";

const KEYS = ["id", "language", "genre", "split", "words"] as const;
type Key = (typeof KEYS)[number];

export interface Line {
  readonly number: number;
  readonly text: string;
}

/** A header's `text` is its value. */
export interface Block {
  readonly headers: Partial<Record<Key, Line>>;
  readonly lines: Line[];
}

const COMMENT = /^\s*#(\s|$)/;
const HEADER = /^\s*#\s*(?<key>[A-Za-z]+)(?:\s*(?<sign>[=:])\s*(?<value>.*?)|\s+(?<word>\S+))\s*$/;

// Editors insert these to keep brackets and numbers in place within right-to-left text.
const DIRECTION_MARKS = /\p{Bidi_Control}/gu;

function headerOf({ number, text }: Line, file: string): [Key, Line] | undefined {
  const { key: typed, sign, value, word } = HEADER.exec(text)?.groups ?? {};
  const key = KEYS.find((known) => known === typed?.toLowerCase());
  if (!key && sign === "=")
    throw errorAt(file, number, unknownName("header", typed!, KEYS).message);
  if (key && value === "") throw errorAt(file, number, `# ${key} has no value`);
  return key && [key, { number, text: value ?? word! }];
}

/** A header that follows text starts a document. All but `id` hold until they are set again. */
export function blocksOf(text: string, file: string): Block[] {
  const blocks: Block[] = [{ headers: {}, lines: [] }];
  let given = new Set<Key>();
  for (const [index, raw] of text.split(/[\n\u2028\u2029]/).entries()) {
    const line = { number: index + 1, text: raw.replace(DIRECTION_MARKS, "") };
    const header = headerOf(line, file);
    if (header) {
      const [key, value] = header;
      const last = blocks.at(-1)!;
      if (last.lines.length > 0) {
        blocks.push({ headers: { ...last.headers, id: undefined }, lines: [] });
        given = new Set();
      }
      if (key === "id" && given.has(key)) {
        throw errorAt(file, last.headers.id!.number, `${last.headers.id!.text} has no text`);
      }
      given.add(key);
      blocks.at(-1)!.headers[key] = value;
    } else if (/[^\s|\u200B]/.test(line.text) && !COMMENT.test(line.text)) {
      blocks.at(-1)!.lines.push(line);
    }
  }
  const { headers, lines } = blocks.at(-1)!;
  if (lines.length > 0) return blocks;
  throw errorAt(file, headers.id?.number, `${headers.id?.text ?? "the document"} has no text`);
}
