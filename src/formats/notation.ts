// The inline notation of docs/notation.md: `[María]1 volvió de [Francia]. Ø1 Pasó [un mes] allí.`
import type { Document, Entity, Mention } from "../document/model.js";
import { wordOrderOf } from "../languages/word-order.js";
import { errorAt, InputError, unknownName } from "../support/errors.js";
import { warn } from "../support/progress.js";
import { decodeText } from "./decode.js";
import type { ReadContext, Reader } from "./format.js";
import { type Block, blocksOf, type Line } from "./notation-headers.js";
import { type Fail, itemsOf } from "./notation-marks.js";
import { type MarkedSentence, sentencesOf } from "./notation-sentences.js";

export interface NotatedDocument {
  readonly document: Document;
  /** The value of its `# split` header, and that header's line. */
  readonly split?: Line;
}

export interface NotationOptions {
  /** An ISO 639-1 code. A `# language` line overrides it, as do the other headers theirs. */
  readonly language?: string;
  readonly genre?: string;
  readonly id?: string;
}

const WORD_MODES = ["segmented", "typed"];

function placeOf(file: string, line: Line, at: number): string {
  return `${file}:${line.number}:${[...line.text.slice(0, at)].length + 1}`;
}

function entitiesOf(sentences: readonly MarkedSentence[]): Entity[] {
  const entities = new Map<string, { id: string; mentions: Mention[]; zeros: number[] }>();
  const entityOf = (id: string): { mentions: Mention[]; zeros: number[] } =>
    entities.get(id) ?? entities.set(id, { id, mentions: [], zeros: [] }).get(id)!;
  for (const { phrase, entity } of sentences.flatMap(({ phrases }) => phrases)) {
    const { sentence, start, end, head } = phrase;
    if (entity !== undefined) entityOf(entity).mentions.push({ sentence, start, end, head });
  }
  for (const [index, zero] of sentences.flatMap(({ zeros }) => zeros).entries()) {
    for (const id of zero.entities) entityOf(id).zeros.push(index);
  }
  return [...entities.values()];
}

function settingsOf(
  { headers }: Block,
  context: ReadContext,
): [language: string, segment: boolean] {
  const { language, words } = headers;
  if (language && !/^([a-z]{2}|und)$/i.test(language.text)) {
    const cause = `${language.text} is not a two-letter language code, such as zh, ar, pl or es`;
    throw errorAt(context.file, language.number, cause);
  }
  if (words && !WORD_MODES.includes(words.text)) {
    throw errorAt(context.file, words.number, unknownName("value", words.text, WORD_MODES).message);
  }
  return [language?.text.toLowerCase() ?? context.language ?? "und", words?.text !== "typed"];
}

function documentOf(block: Block, id: string, context: ReadContext): Document {
  const [language, segment] = settingsOf(block, context);
  const order = wordOrderOf(language, block.lines.map(({ text }) => text).join("\n"));
  const sentences: MarkedSentence[] = [];
  const zeroPlaces: (() => string)[] = [];
  for (const line of block.lines) {
    const fail: Fail = (at, cause) => {
      throw errorAt(placeOf(context.file, line, at), undefined, cause);
    };
    const items = itemsOf(line.text, segment, fail);
    for (const sentence of sentencesOf(items, sentences.length, order, fail)) {
      sentences.push(sentence);
      for (const { at } of sentence.zeros) zeroPlaces.push(() => placeOf(context.file, line, at));
    }
  }
  const entities = entitiesOf(sentences);
  for (const { id: number, mentions, zeros } of entities) {
    if (mentions.length > 0 || zeros.length > 1) continue;
    context.warn(`${zeroPlaces[zeros[0]!]!()}: nothing else has this zero's number, ${number}`);
  }
  return {
    id,
    language,
    genre: block.headers.genre?.text ?? context.genre,
    syntax: "phrases",
    sentences: sentences.map(({ tokens, phrases }) => ({
      tokens,
      phrases: phrases.map(({ phrase }) => phrase),
    })),
    zeros: sentences.flatMap(({ zeros }) => zeros.map(({ zero }) => zero)),
    entities,
  };
}

/** Like `readNotation`, with the split that each document names. */
export function readNotationWithSplits(text: string, context: ReadContext): NotatedDocument[] {
  const ids = new Set<string>();
  return blocksOf(text, context.file).map((block, index, { length }) => {
    const { id: header, split } = block.headers;
    const id = header?.text ?? (length === 1 ? context.id : `${context.id}-${index + 1}`);
    if (ids.has(id)) {
      throw errorAt(context.file, (header ?? block.lines[0]!).number, `the id ${id} is used twice`);
    }
    ids.add(id);
    return { document: documentOf(block, id, context), split };
  });
}

export const readNotation: Reader = (text, context) =>
  readNotationWithSplits(text, context).map(({ document }) => document);

/** Reads a string that came from a cell, and so has not been decoded as a file is. */
export function readTypedNotation(text: string, options: NotationOptions): NotatedDocument[] {
  const { id = "typed", genre = "unknown", language } = options;
  const context = { file: id, id, genre, language, warn: (message: string) => warn({}, message) };
  return readNotationWithSplits(decodeText(Buffer.from(text), id), context);
}

/** One document from text in the inline notation. */
export function parseDocument(text: string, options: NotationOptions = {}): Document {
  const documents = readTypedNotation(text, options);
  if (documents.length === 1) return documents[0]!.document;
  throw new InputError(`The text holds ${documents.length} documents. Use corpusFromNotation.`);
}

// XML or JSON, a Penn tree, CoNLL-U, CoNLL-2012 and KNP may all hold brackets and Ø.
const OTHER_FORMAT = /^\s*(<[?!A-Za-z]|\[?\s*\{\s*"|\[\s*["\d][^\]]*,|\(\s*(TOP\b|ROOT\b|\())/;
const OTHER_LINE = /^([\d.-]+(\t[^\t\n]*){9}$|#begin document|# S-ID:)/m;
const LINK_OR_ZERO = /\[[^[\]\n]+\](\p{Nd}|:[a-z])|(?<![\\\p{sc=Latin}])[Ø∅](?!\p{sc=Latin})/u;
const OWN_HEADER = /^\s*#\s*(language|genre|split)\s*[=:]/im;

/** Whether decoded text has a numbered or tagged phrase, a zero or a header, in no other format. */
export function looksLikeNotation(text: string): boolean {
  if (OTHER_FORMAT.test(text) || OTHER_LINE.test(text)) return false;
  return LINK_OR_ZERO.test(text.replace(/\p{Bidi_Control}/gu, "")) || OWN_HEADER.test(text);
}
