/** `resolve` for files: each document's answer is written as soon as it is known. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import {
  appendFile,
  chmod,
  open,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  truncate,
} from "node:fs/promises";
import { join, resolve as absolute } from "node:path";
import { pick, sumBy } from "es-toolkit";
import { z } from "zod";
import { writeJsonLine } from "../../formats/records/records.js";
import { errorAt, InputError } from "../../support/errors.js";
import {
  checkOutput,
  checkOutputFolder,
  readJson,
  withLock,
  writeAtomically,
  writeFailure,
  writeJson,
} from "../../support/files.js";
import { startTask, warn } from "../../support/progress.js";
import { checkOptions } from "../resolve.js";
import { MANIFEST } from "../saved.js";
import { chooseModel } from "../shipped.js";
import {
  entriesIn,
  type FileEntry,
  findInputs,
  type Input,
  type InputOptions,
  type Part,
  progressPath,
} from "./inputs.js";
import { type Output, outputFor, type OutputOptions } from "./output.js";
import { type Answered, answerEntries } from "./records.js";

export interface FileOptions extends InputOptions, OutputOptions {
  /** Takes the output where there is no `out`. By default it goes to standard output. */
  readonly write?: (text: string) => void;
  /** Takes each bad record's file, line and cause. By default these are warnings. */
  readonly onError?: (message: string) => void;
}

export interface Tally {
  /** All of them, with those that an interrupted run had done. */
  readonly documents: number;
  readonly bad: number;
}

type Batch = readonly Answered<FileEntry>[];

export interface Job {
  readonly inputs: readonly Input[];
  readonly output: Output;
  readonly options: FileOptions;
  /** All entries by default. */
  readonly part?: Part;
}

/** Answers all entries but those that `isDone` passes over. */
async function answerAll(
  { inputs, options, part }: Job,
  write: (batch: Batch) => Promise<void> | void,
  isDone: (entry: FileEntry) => boolean = () => false,
): Promise<Tally> {
  const { onError = (message) => warn(options, message) } = options;
  let [documents, bad, read] = [0, 0, 0];
  const count = ({ error }: FileEntry): void => {
    documents++;
    if (error === undefined) return;
    bad++;
    onError(error);
  };
  // Open standard input would keep a process alive that has failed, and its caller waiting.
  const reading = new AbortController();
  const signal = AbortSignal.any([reading.signal, ...(options.signal ? [options.signal] : [])]);
  async function* entries(): AsyncGenerator<FileEntry> {
    for await (const entry of entriesIn(inputs, options, signal, part)) {
      if (!isDone(entry)) yield entry;
      else {
        count(entry);
        read = entry.read;
      }
    }
  }
  const total = inputs.some(({ path }) => path === "-") ? 0 : sumBy(inputs, ({ bytes }) => bytes);
  let advance: ((amount: number) => Promise<void>) | undefined;
  try {
    for await (const batch of answerEntries(entries(), options)) {
      await write(batch);
      batch.forEach(count);
      const now = batch.at(-1)!.read;
      // The clock starts after the first batch, which also waits for the model to load.
      if (advance) await advance(part ? batch.length : (now - read) / 1000);
      else if (part)
        advance = startTask("resolving", part.end - 1 - batch.at(-1)!.index, "documents", options);
      else if (total > now) advance = startTask("resolving", (total - now) / 1000, "kB", options);
      else if (total === 0 && documents > 1) {
        options.onProgress?.({
          task: "resolving",
          done: documents,
          total: documents,
          unit: "records",
        });
      }
      read = now;
    }
  } finally {
    reading.abort();
  }
  return { documents, bad };
}

const progressSchema = z.object({
  format: z.literal("prodrop-progress"),
  version: z.literal(1, "written by a newer prodrop; upgrade to go on"),
  documents: z.number(),
  /** Of the output that holds these documents. Whatever follows was cut short. */
  bytes: z.number(),
  /** Of the settings, the model and these documents. */
  checksum: z.string(),
});

const SETTINGS = [
  ...(["language", "fill", "threshold", "offsets"] as const),
  ...(["field", "group", "speaker", "json", "to"] as const),
];

export async function settingsOf(options: FileOptions): Promise<string> {
  const manifest = options.reader ? "" : join(await chooseModel(options), MANIFEST);
  const model = existsSync(manifest) ? await readFile(manifest, "utf8") : "";
  return JSON.stringify(pick(options, SETTINGS)) + model;
}

/** Refuses to write over an input, or to write two inputs to one file. */
export async function checkTargets({ inputs, output }: Job, out: string): Promise<void> {
  const paths = inputs.map(({ path }) => (path === "-" ? "/dev/stdin" : path));
  if (!output.isFolder) return checkOutput(out, paths);
  await checkOutputFolder(out);
  const real = (path: string): Promise<string> => realpath(path).catch(() => absolute(path));
  const taken = new Set(await Promise.all(paths.map(real)));
  for (const { relative } of inputs) {
    const target = await real(join(out, relative));
    if (taken.has(target)) {
      throw errorAt(
        join(out, relative),
        undefined,
        "is an input, or the name of two. Give another --out.",
      );
    }
    taken.add(target);
  }
}

async function writeResumably(job: Job, out: string, notes: string): Promise<Tally> {
  const { output, options } = job;
  const earlier =
    existsSync(notes) && existsSync(out) ? await readJson(notes, progressSchema) : undefined;
  // An older file of this name stays whole until the new one is.
  const older = !output.isFolder && existsSync(out) ? await realpath(out) : undefined;
  const draft = `${older}.prodrop.part`;
  const target = older && (!earlier || existsSync(draft)) ? draft : out;
  const mismatch = new InputError(
    `${out} is unfinished work on other input or with other options, or has been changed. ` +
      `Give another --out, or delete ${notes} to start again.`,
  );
  const hash = createHash("sha256").update(await settingsOf(options));
  const remember = ({ fields }: FileEntry): unknown => hash.update(writeJsonLine(fields));
  let [documents, bytes] = [0, earlier?.bytes ?? 0];
  if (bytes > 0 && (await stat(target)).size < bytes) throw mismatch;

  const isDone = (entry: FileEntry): boolean => {
    if (!earlier || documents >= earlier.documents) return false;
    remember(entry);
    // A table's header has been written too.
    if (entry.columns && !options.json) output.render(entry);
    if (++documents < earlier.documents) return true;
    if (hash.copy().digest("hex") !== earlier.checksum) throw mismatch;
    warn(options, `${out} holds ${documents} documents of an interrupted run; going on from there`);
    return true;
  };
  let isOpen = false;
  const write = async (batch: Batch): Promise<void> => {
    if (output.isFolder) {
      for (const entry of batch.filter(({ resolution }) => resolution)) {
        await writeAtomically(join(out, entry.input.relative), output.render(entry));
      }
    } else {
      const text = batch.map(output.render).join("");
      if (!isOpen && existsSync(target)) await truncate(target, bytes);
      isOpen = true;
      await appendFile(target, text).catch((error: unknown) => {
        throw writeFailure(out, error);
      });
      bytes += Buffer.byteLength(text);
    }
    batch.forEach(remember);
    documents += batch.length;
    const checksum = hash.copy().digest("hex");
    await writeJson(notes, { format: "prodrop-progress", version: 1, documents, bytes, checksum });
  };

  const tally = await answerAll(job, write, isDone);
  if (documents < (earlier?.documents ?? 0)) throw mismatch;
  if (!isOpen) await write([]);
  if (target === draft) {
    await chmod(draft, (await stat(out)).mode);
    await rename(draft, older!);
  }
  await rm(notes, { force: true });
  return tally;
}

/** Writes a job's answers to a file or a folder, or goes on with those that are there. */
export function writeAnswers(job: Job, out: string): Promise<Tally> {
  const notes = progressPath(out);
  return withLock(notes, job.options, () => writeResumably(job, out, notes));
}

/** Finds the inputs and chooses the output's form, and reads nothing. */
export async function jobFor(paths: readonly string[], options: FileOptions): Promise<Job> {
  checkOptions(options);
  const inputs = await findInputs(paths, options);
  if (inputs.length === 0) throw new InputError("resolveFiles needs at least one file or folder");
  return { inputs, output: outputFor(inputs, options), options };
}

/** A pipe or a device has no past to go on from. */
export async function isPipe({ output }: Job, out: string): Promise<boolean> {
  if (output.isFolder || !existsSync(out)) return false;
  return /^\/dev\/(std|fd\/)/.test(out) || !(await stat(out)).isFile();
}

/**
 * Resolves text files, folders, JSON Lines, CSV, TSV, SRT and WebVTT; `-` is standard input. With
 * `out`, the same call goes on where an interrupted one stopped.
 */
export async function resolveFiles(
  paths: string | readonly string[],
  options: FileOptions = {},
): Promise<Tally> {
  const job = await jobFor([paths].flat(), options);
  const { out, write = (text) => void process.stdout.write(text) } = options;
  const textOf = (batch: Batch): string => batch.map(job.output.render).join("");
  if (out === undefined) return answerAll(job, (batch) => write(textOf(batch)));
  await checkTargets(job, out);
  if (await isPipe(job, out)) {
    const stream = await open(out, "a");
    return answerAll(job, (batch) => stream.appendFile(textOf(batch))).finally(() =>
      stream.close(),
    );
  }
  return writeAnswers(job, out);
}
