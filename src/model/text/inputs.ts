/** Files, folders and standard input as a stream of documents. */
import { createReadStream, existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, extname, join, resolve as absolute, sep } from "node:path";
import { addAbortSignal } from "node:stream";
import { rewriteInSteps } from "../../document/rewriting.js";
import { decodeBytes } from "../../formats/reader.js";
import { linesIn, NOT_TEXT } from "../../formats/records/lines.js";
import { readJsonLines, readTable } from "../../formats/records/records.js";
import { subtitleSteps } from "../../formats/subtitles.js";
import { errorAt, InputError, messageOf, unknownName } from "../../support/errors.js";
import { LONGEST_TEXT, TOO_LONG } from "../resolve.js";
import { type Entry, neededFields, passageIn, type RecordOptions } from "./records.js";

const FORMATS = ["text", "jsonl", "csv", "tsv", "srt", "vtt"] as const;
export type InputFormat = (typeof FORMATS)[number];

const BY_ENDING: ReadonlyMap<string, InputFormat> = new Map([
  ...FORMATS.map((format) => [`.${format}`, format] as const),
  [".txt", "text"],
  [".md", "text"],
  [".ndjson", "jsonl"],
]);

export interface InputOptions extends RecordOptions {
  /** The format of every input, whatever its ending. */
  readonly from?: InputFormat;
}

export interface Input {
  /** `-` is standard input. */
  readonly path: string;
  /** For messages. */
  readonly name: string;
  /** Its path within the folder that was named, or else its own name. */
  readonly relative: string;
  readonly format: InputFormat;
  readonly inFolder: boolean;
  /** 0 where it is not known. */
  readonly bytes: number;
}

export function holdsRecords({ format }: Pick<Input, "format">): boolean {
  return format === "jsonl" || format === "csv" || format === "tsv";
}

const formatOf = (path: string): InputFormat | undefined =>
  BY_ENDING.get(extname(path).toLowerCase());

/** While `out` is unfinished, this file says how far the work has come. */
export function progressPath(out: string): string {
  return `${absolute(out)}.progress`;
}

/** Ends the name of the folder, beside the output, where a cluster's jobs keep their parts. */
export const JOB_FOLDER_ENDING = ".prodrop-slurm";

const isPassedOver = (name: string): boolean =>
  /^(\.|__MACOSX$)/.test(name) || name.endsWith(JOB_FOLDER_ENDING);

/** Hidden files are passed over, and so is what an interrupted run has written to `out`. */
async function filesIn(folder: string, from?: InputFormat, out?: string): Promise<Input[]> {
  const own = absolute(out ?? "");
  const isResumed = out !== undefined && existsSync(progressPath(out));
  const isOutput = (path: string): boolean =>
    isResumed &&
    (absolute(path) === progressPath(own) || (absolute(path) + sep).startsWith(own + sep));
  const inputs: Input[] = [];
  for (const relative of (await readdir(folder, { recursive: true })).sort()) {
    const [path, format] = [join(folder, relative), from ?? formatOf(relative)];
    if (!format || relative.split(sep).some(isPassedOver) || isOutput(path)) continue;
    const found = await stat(path);
    if (!found.isFile()) continue;
    inputs.push({ path, name: path, relative, format, inFolder: true, bytes: found.size });
  }
  if (inputs.length > 0) return inputs;
  const endings = [...BY_ENDING.keys()].join(", ");
  throw errorAt(folder, undefined, `has no file to resolve (${endings}). For others, give --from.`);
}

/** Finds every input before any is read, so that a mistyped name costs no work. */
export async function findInputs(
  paths: readonly string[],
  options: InputOptions & { readonly out?: string },
): Promise<Input[]> {
  const { from, out } = options;
  if (from !== undefined && !FORMATS.includes(from)) throw unknownName("format", from, FORMATS);
  const namesFields = (options.field ?? options.group ?? options.speaker) !== undefined;
  const inputs: Input[][] = [];
  for (const path of paths) {
    if (path === "-") {
      const format = from ?? (namesFields ? "jsonl" : "text");
      const name = "standard input";
      inputs.push([{ path, name, relative: "stdin", format, inFolder: false, bytes: 0 }]);
      continue;
    }
    const found = await stat(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT" && error.code !== "ENAMETOOLONG") throw error;
      throw errorAt(path, undefined, "no such file. To type the text, pipe it in and give -");
    });
    const format = from ?? formatOf(path) ?? "text";
    const own = { path, name: path, relative: basename(path), format, inFolder: false };
    inputs.push(
      found.isDirectory() ? await filesIn(path, from, out) : [{ ...own, bytes: found.size }],
    );
  }
  if (namesFields && !inputs.flat().some(holdsRecords)) {
    throw new InputError("--field, --group and --speaker need JSON Lines, CSV or TSV. See --from.");
  }
  return inputs.flat();
}

export interface FileEntry extends Entry {
  readonly input: Input;
  /** A table's header. */
  readonly columns?: readonly string[];
  /** A subtitle file's byte order mark, which some players need. Offsets do not count it. */
  readonly mark?: string;
  /** How many bytes of all the inputs had been read. */
  readonly read: number;
}

type Unnumbered = Omit<FileEntry, "index" | "input" | "read">;

/** The most that one UTF-16 unit takes in UTF-8. */
const BYTES_PER_UNIT = 3;
/** A subtitle file is mostly times and tags. */
const SUBTITLE_OVERHEAD = 10;

/** Line ends and accents stay, since offsets count them. Reading stops once the text is too long. */
async function wholeFile(
  { name, format }: Input,
  chunks: AsyncIterable<Buffer>,
): Promise<Unnumbered> {
  const most = BYTES_PER_UNIT * (LONGEST_TEXT + 1) * (format === "text" ? 1 : SUBTITLE_OVERHEAD);
  const tooLong = new InputError(`${name} ${TOO_LONG}`);
  const parts: Buffer[] = [];
  let length = 0;
  for await (const part of chunks) {
    length += part.length;
    if (length > most) throw tooLong;
    parts.push(part);
  }
  const bytes = Buffer.concat(parts);
  const text = decodeBytes(bytes, name);
  if (text.includes("\0")) throw errorAt(name, undefined, NOT_TEXT);
  const steps = format === "text" ? [] : subtitleSteps(name);
  if (rewriteInSteps(text, steps).text.length > LONGEST_TEXT) throw tooLong;
  const mark = format !== "text" && bytes.toString("utf8", 0, 3) === "\uFEFF" ? "\uFEFF" : "";
  return { fields: { file: name, text }, passage: { text, steps }, mark };
}

async function* documentsIn(
  input: Input,
  chunks: AsyncIterable<Buffer>,
  options: InputOptions,
): AsyncGenerator<Unnumbered> {
  const { name: file, format } = input;
  if (!holdsRecords(input)) return yield await wholeFile(input, chunks);
  const table = { file, needed: neededFields(options), tabs: format === "tsv" };
  const records =
    format === "jsonl" ? readJsonLines(linesIn(chunks)) : readTable(linesIn(chunks), table);
  for await (const { fields, line, columns, error } of records) {
    const read = error === undefined ? passageIn(fields, options) : { cause: error };
    if ("cause" in read) yield { fields, columns, error: errorAt(file, line, read.cause).message };
    // Two files may each have a conversation 1.
    else yield { fields, columns, ...read, group: read.group && `${file}\0${read.group}` };
  }
}

/** Small, since progress is told by how much has been read. */
const CHUNK_BYTES = 16_384;

/** Neighbouring entries, which one process can answer without the others. */
export interface Part {
  /** The indices of its first entry, and of the one after its last. */
  readonly start: number;
  readonly end: number;
  /** The places of its first input, and of the one after its last. */
  readonly inputs: readonly [number, number];
  /** How many entries the earlier inputs have. */
  readonly before: number;
  /** The columns of the first table before it. */
  readonly header?: readonly string[];
}

const WHOLE: Part = { start: 0, end: Infinity, inputs: [0, Infinity], before: 0 };

/** A file that cannot be read is one bad entry, unless it is the only input. `signal` closes it. */
export async function* entriesIn(
  inputs: readonly Input[],
  options: InputOptions,
  signal: AbortSignal,
  part: Part = WHOLE,
): AsyncGenerator<FileEntry> {
  let [index, read] = [part.before, 0];
  async function* chunksOf({ path }: Input): AsyncGenerator<Buffer> {
    const stream =
      path === "-" ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    for await (const chunk of addAbortSignal(signal, stream)) {
      read += chunk.length;
      yield chunk;
    }
  }
  async function* entriesOf(input: Input): AsyncGenerator<Unnumbered> {
    try {
      yield* documentsIn(input, chunksOf(input), options);
    } catch (error) {
      const isUsers = error instanceof InputError || (error instanceof Error && "syscall" in error);
      if (!isUsers || inputs.length === 1) throw error;
      yield { fields: { file: input.name }, error: messageOf(error) };
    }
  }
  for (const input of inputs.slice(...part.inputs)) {
    for await (const entry of entriesOf(input)) {
      if (index >= part.start) yield { ...entry, input, index, read };
      if (++index === part.end) return;
    }
  }
}
