/** The inline notation of docs/corpora.md, from text to documents. */
import { groupBy, range } from "es-toolkit";
import type {
  Document,
  Entity,
  Mention,
  Phrase,
  Token,
  TokenPlace,
  Zero,
} from "../../document/model.js";
import { compareSpans } from "../../document/text.js";
import { type WordOrder, wordOrderOf } from "../../languages/languages.js";
import { errorAt, InputError, unknownName } from "../../support/errors.js";
import { warn } from "../../support/progress.js";
import { decodeText, type ReadContext, type Reader } from "../reader.js";
import {
  type Fail,
  hasSpaceAfter,
  isWordLike,
  type Item,
  itemsOf,
  type Label,
  sentenceEnds,
} from "./marks.js";

const KEYS = ["id", "language", "genre", "split", "words", "turns"] as const;
type Key = (typeof KEYS)[number];

interface Line {
  readonly number: number;
  readonly text: string;
}

/** A header's `text` is its value. */
interface Block {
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
function blocksOf(text: string, file: string): Block[] {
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

interface MarkedSentence {
  readonly tokens: readonly Token[];
  readonly phrases: readonly { readonly phrase: Phrase; readonly entity?: string }[];
  readonly zeros: readonly {
    readonly zero: Zero;
    readonly entities: readonly string[];
    readonly at: number;
    readonly maybe?: boolean;
  }[];
  readonly speaker?: string;
}

interface OpenPhrase {
  readonly start: number;
  readonly children: Phrase[];
  head?: number;
}

interface Gap {
  readonly position: number;
  readonly at: number;
  readonly label: Label;
  predicate?: number;
}

/** A phrase's own content word, or else the head of a phrase inside it, as in a coordination. */
function defaultHead(tokens: readonly Token[], open: OpenPhrase, order: WordOrder): number {
  const own = range(open.start, tokens.length).filter(
    (index) => !open.children.some(({ start, end }) => start <= index && index < end),
  );
  const words = own.filter((index) => isWordLike(tokens[index]!.form));
  const content = words.filter((index) => {
    const { form } = tokens[index]!;
    return !order.nonHeads.has(form.toLowerCase()) && !/^[\p{N}.,]+$/u.test(form);
  });
  const choices = [content, open.children.map(({ head }) => head), words, own];
  return choices.find((indices) => indices.length > 0)!.at(order.headLast ? -1 : 0)!;
}

/** The nearest word on the side where the verb is expected, or else on the other side. */
function defaultPredicate(
  tokens: readonly Token[],
  gap: Gap,
  order: WordOrder,
): number | undefined {
  const words = range(0, tokens.length).filter((index) => isWordLike(tokens[index]!.form));
  const before = words.filter((index) => index < gap.position).at(-1);
  const after = words.find((index) => index >= gap.position);
  const follows = order.verbFirst || gap.label.role?.endsWith("object");
  return follows ? (before ?? after) : (after ?? before);
}

function ownerOf(predicate: number, gaps: readonly Gap[], order: WordOrder): Gap | undefined {
  const free = gaps.filter((gap) => gap.predicate === undefined);
  const before = free.filter(({ position }) => position <= predicate).at(-1);
  const after = free.find(({ position }) => position > predicate);
  return order.verbFirst && before?.position !== predicate ? (after ?? before) : (before ?? after);
}

/** The sentences of a line, numbered from `firstSentence`. */
function sentencesOf(
  items: readonly Item[],
  firstSentence: number,
  order: WordOrder,
  fail: Fail,
): MarkedSentence[] {
  return sentenceEnds(items).map((end, offset, ends) => {
    const sentence = firstSentence + offset;
    const tokens: Token[] = [];
    const phrases: { phrase: Phrase; entity?: string }[] = [];
    const gaps: Gap[] = [];
    const predicates: { index: number; at: number }[] = [];
    const stack: OpenPhrase[] = [];

    const close = (at: number, { entities, role = "other", nameType }: Label): void => {
      const open = stack.pop()!;
      const { start, children } = open;
      if (start === tokens.length) fail(at, "these brackets hold no word");
      if (children[0]?.start === start && children[0].end === tokens.length) {
        fail(at, "two pairs of brackets hold the same words");
      }
      const head = open.head ?? defaultHead(tokens, open, order);
      const span = { sentence, start, end: tokens.length, head };
      const phrase: Phrase = { ...span, role, ...(nameType && { nameType }) };
      stack.at(-1)?.children.push(phrase);
      phrases.push({ phrase, entity: entities[0] });
    };

    for (const index of range(ends[offset - 1] ?? 0, end)) {
      const item = items[index]!;
      if (item.kind === "word") {
        tokens.push({ form: item.form, spaceAfter: hasSpaceAfter(items, index, item.form) });
      } else if (item.kind === "open") {
        stack.push({ start: tokens.length, children: [] });
      } else if (item.kind === "close") {
        close(item.at, item.label);
      } else if (item.kind === "zero") {
        gaps.push({ position: tokens.length, at: item.at, label: item.label });
      } else if (item.kind === "head") {
        if (stack.at(-1)!.head !== undefined) fail(item.at, "this phrase already has a head");
        stack.at(-1)!.head = tokens.length;
      } else if (item.kind === "predicate") {
        predicates.push({ index: tokens.length, at: item.at });
      }
    }

    for (const { index, at } of predicates) {
      const gap = ownerOf(index, gaps, order);
      (gap ?? fail(at, "^ marks a predicate, but no zero of its sentence lacks one")).predicate =
        index;
    }
    const zeros = gaps.map((gap) => {
      const { position, at, label } = gap;
      const predicate =
        gap.predicate ??
        defaultPredicate(tokens, gap, order) ??
        fail(at, "this zero's sentence has no word");
      const role = label.role ?? "subject";
      const zero: Zero = {
        sentence,
        position,
        marking: "leaf",
        predicate,
        role,
        ...label.referent,
      };
      return { zero, entities: label.entities, at, maybe: label.maybe };
    });
    return { tokens, phrases: phrases.sort((a, b) => compareSpans(a.phrase, b.phrase)), zeros };
  });
}

export interface NotatedDocument {
  readonly document: Document;
  /** The value of its `# split` header, and that header's line. */
  readonly split?: Line;
}

interface NotationOptions {
  /** An ISO 639-1 code. A `# language` line overrides it, as do the other headers theirs. */
  readonly language?: string;
  readonly genre?: string;
  readonly id?: string;
}

const CHOICES = { words: ["segmented", "typed"], turns: ["none", "named"] } as const;
const TURN = /^\s*([^:：[\]Ø∅]+)[:：]/u;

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
  for (const [key, known] of Object.entries(CHOICES) as [Key, readonly string[]][]) {
    const given = headers[key];
    if (!given || known.includes(given.text)) continue;
    throw errorAt(context.file, given.number, unknownName("value", given.text, known).message);
  }
  return [language?.text.toLowerCase() ?? context.language ?? "und", words?.text !== "typed"];
}

function documentOf(block: Block, id: string, context: ReadContext): Document {
  const [language, segment] = settingsOf(block, context);
  const order = wordOrderOf(language, block.lines.map(({ text }) => text).join("\n"));
  const sentences: MarkedSentence[] = [];
  const undecided: TokenPlace[] = [];
  const zeroPlaces: (() => string)[] = [];
  for (const line of block.lines) {
    const fail: Fail = (at, cause) => {
      throw errorAt(placeOf(context.file, line, at), undefined, cause);
    };
    const items = itemsOf(line.text, segment, fail);
    const speaker =
      block.headers.turns?.text === "named"
        ? (TURN.exec(line.text)?.[1]!.trim() ??
          fail(0, "with # turns = named, each line starts with Name:"))
        : undefined;
    for (const sentence of sentencesOf(items, sentences.length, order, fail)) {
      const { sure = [], maybe = [] } = groupBy(sentence.zeros, (it) =>
        it.maybe ? "maybe" : "sure",
      );
      sentences.push({ ...sentence, zeros: sure, speaker });
      for (const { at } of sure) zeroPlaces.push(() => placeOf(context.file, line, at));
      for (const { zero } of maybe)
        undecided.push({ sentence: zero.sentence, position: zero.predicate! });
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
    sentences: sentences.map(({ tokens, phrases, speaker }) => ({
      tokens,
      ...(speaker && { speaker }),
      phrases: phrases.map(({ phrase }) => phrase),
    })),
    zeros: sentences.flatMap(({ zeros }) => zeros.map(({ zero }) => zero)),
    entities,
    ...(undecided.length > 0 && { undecided }),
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
