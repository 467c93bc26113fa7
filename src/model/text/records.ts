/** Many documents in one call: streamed, in order, and read together as far as they have arrived. */
import { setTimeout } from "node:timers/promises";
import { isPlainObject, mapKeys, pick, sumBy } from "es-toolkit";
import type { Step } from "../../document/rewriting.js";
import { type Fields, missingField } from "../../formats/records/records.js";
import { InputError } from "../../support/errors.js";
import { warn } from "../../support/progress.js";
import { type Answer, type Resolution, resolutionsOf } from "../resolution.js";
import {
  checkOptions,
  LONGEST_TEXT,
  quietly,
  readTexts,
  type ResolveOptions,
  TOO_LONG,
} from "../resolve.js";
import { type Passage, scriptOf } from "./script.js";

export interface RecordOptions extends ResolveOptions {
  /** The field that holds the text: `text` by default. */
  readonly field?: string;
  /** Neighbouring records with one value of this field are one conversation. */
  readonly group?: string;
  /** The field that says who speaks. */
  readonly speaker?: string;
}

/** A document of the input. It has a passage, or else an error. */
export interface Entry {
  readonly fields: Fields;
  /** Its place among all, from 0. */
  readonly index: number;
  readonly passage?: Passage;
  /** Equal for the records of one conversation. */
  readonly group?: string;
  /** Its place and the cause. */
  readonly error?: string;
}

export type Answered<Given extends Entry> = Given & { readonly resolution?: Resolution };

/** The fields that every record must have, the text's first. */
export function neededFields({ field = "text", group, speaker }: RecordOptions): string[] {
  return [field, group, speaker].filter((name) => name !== undefined);
}

/** Empty, as a table's cell or JSON's null, it names nobody. */
function nameIn(fields: Fields, field: string | undefined): string | undefined {
  const value = field === undefined ? undefined : fields[field];
  const name = isPlainObject(value) ? JSON.stringify(value) : String(value ?? "");
  return name.trim() === "" ? undefined : name;
}

/** A record's text and conversation, or why it has none. */
export function passageIn(
  fields: Fields,
  options: RecordOptions,
  steps?: readonly Step[],
): { passage: Passage; group?: string } | { cause: string } {
  const needed = neededFields(options);
  const missing = needed.find((name) => !Object.hasOwn(fields, name));
  if (missing !== undefined) return { cause: missingField(missing, Object.keys(fields)) };
  const text = fields[needed[0]!];
  if (typeof text !== "string") return { cause: `its field "${needed[0]}" is not a string` };
  if (text.length > LONGEST_TEXT) return { cause: TOO_LONG };
  const passage = { text, speaker: nameIn(fields, options.speaker), steps };
  return { passage, group: nameIn(fields, options.group) };
}

/** What an entry adds to a batch. An empty or bad one counts too, so that batches stay bounded. */
export const sizeOf = ({ passage }: Entry): number => 20 + (passage?.text.length ?? 0);

/** A bad record does not end a conversation. One that grows too long is cut in two. */
export async function* conversationsIn<Given extends Entry>(
  entries: AsyncIterable<Given>,
): AsyncGenerator<Given[]> {
  let [open, size] = [[] as Given[], 0];
  for await (const entry of entries) {
    const isOther = entry.passage !== undefined && entry.group !== open[0]?.group;
    if (open.length > 0 && (isOther || size + sizeOf(entry) > LONGEST_TEXT)) {
      yield open;
      [open, size] = [[], 0];
    }
    if (open.length === 0 && entry.group === undefined) yield [entry];
    else {
      open.push(entry);
      size += sizeOf(entry);
    }
  }
  if (open.length > 0) yield open;
}

/** Enough characters to fill the encoder's batches, and few enough to lose little in a kill. */
const BATCH_SIZE = 12_000;
/** How long a batch waits for more. A caller that sends one line and waits is answered after it. */
const PATIENCE_MILLISECONDS = 10;

async function* batchesOf<Item>(
  items: AsyncGenerator<Item>,
  size: (item: Item) => number,
): AsyncGenerator<Item[]> {
  let next: Promise<IteratorResult<Item>> | undefined;
  try {
    for (let first = await items.next(); !first.done; first = await (next ?? items.next())) {
      const batch = [first.value];
      next = undefined;
      for (let filled = size(first.value); filled < BATCH_SIZE;) {
        // A source that fails does so after what it gave before has been answered.
        const asked = (next = items.next());
        const timer = new AbortController();
        const patience = setTimeout(PATIENCE_MILLISECONDS, undefined, { signal: timer.signal });
        const arrived = await Promise.race([asked, patience]).catch(() => undefined);
        timer.abort();
        if (!arrived || arrived.done) break;
        next = undefined;
        batch.push(arrived.value);
        filled += size(arrived.value);
      }
      yield batch;
    }
  } finally {
    // Not awaited, since a source may be waiting for input that never comes.
    items.return(undefined).catch(() => undefined);
  }
}

/** Answers entries in their order, in batches that hold whole conversations. */
export async function* answerEntries<Given extends Entry>(
  entries: AsyncIterable<Given>,
  options: RecordOptions,
): AsyncGenerator<Answered<Given>[]> {
  for await (const batch of batchesOf(conversationsIn(entries), (own) => sumBy(own, sizeOf))) {
    options.signal?.throwIfAborted();
    const conversations = batch
      .map((own) => own.filter(({ passage }) => passage))
      .filter((own) => own.length > 0);
    const scripts = await Promise.all(
      conversations.map((own) =>
        scriptOf(
          own.map(({ passage }) => passage!),
          options.language,
        ),
      ),
    );
    const texts = scripts.map(({ plain }) => plain);
    // The encoder's own progress is worth showing only within one long text.
    const work = texts.some(({ text }) => text.length > BATCH_SIZE) ? options : quietly(options);
    const findings = texts.length > 0 ? await readTexts(texts, work) : [];
    const answers = new Map<Entry, Resolution>();
    for (const [at, own] of conversations.entries()) {
      const records = own.map(({ index }) => index);
      const resolutions = await resolutionsOf(scripts[at]!, findings[at]!, { ...options, records });
      own.forEach((entry, part) => answers.set(entry, resolutions[part]!));
    }
    yield batch.flat().map((entry) => ({ ...entry, resolution: answers.get(entry) }));
  }
}

const ANSWER_KEYS = ["language", "zeros", "entities", "filled"] as const;

export function answerOf(resolution: Resolution): Answer {
  return pick(resolution, ANSWER_KEYS);
}

/** A field that has one of the result's names is kept as `input_NAME`. */
export function keptName(name: string, fields: Fields, taken: readonly string[]): string {
  if (!taken.includes(name)) return name;
  let kept = `input_${name}`;
  while (Object.hasOwn(fields, kept)) kept = `input_${kept}`;
  return kept;
}

/** The input's own fields, and the result's or else `error`. */
export type ResolvedRecord = Fields &
  (
    | (Answer & { readonly error?: undefined })
    | (Partial<Record<keyof Answer, undefined>> & { readonly error: string })
  );

export function recordOf({ fields, resolution, error }: Answered<Entry>): ResolvedRecord {
  const own = mapKeys(fields, (_, name) => keptName(name, fields, [...ANSWER_KEYS, "error"]));
  return resolution ? { ...own, ...answerOf(resolution) } : { ...own, error: error! };
}

type Records = Iterable<string | object> | AsyncIterable<string | object>;

async function* entriesOf(records: Records, options: RecordOptions): AsyncGenerator<Entry> {
  let index = 0;
  for await (const record of records) {
    const fields: Fields =
      typeof record === "string" ? { [options.field ?? "text"]: record } : { ...record };
    const read = passageIn(fields, options);
    yield {
      fields,
      index,
      ...("cause" in read ? { error: `record ${index}: ${read.cause}` } : read),
    };
    index++;
  }
}

/**
 * Resolves strings, or objects with a text field, and gives one record for each, in order. A bad
 * one gets `error` and a warning, and the others are still answered.
 */
export async function* resolveAll(
  records: Records,
  options: RecordOptions = {},
): AsyncGenerator<ResolvedRecord> {
  if (typeof records === "string") {
    throw new InputError("resolveAll takes a list of texts. For one text, call resolve.");
  }
  checkOptions(options);
  let done = 0;
  for await (const batch of answerEntries(entriesOf(records, options), options)) {
    done += batch.length;
    const total = Array.isArray(records) ? records.length : done;
    options.onProgress?.({ task: "resolving", done, total, unit: "records" });
    for (const answered of batch) {
      if (answered.error) warn(options, answered.error);
      yield recordOf(answered);
    }
  }
}
