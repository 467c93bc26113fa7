/** Turns sentences into BERT's input, and says which pieces each wanted vector is the mean of. */
import type { Document, Span, Token, Zero } from "../document/model.js";
import { tokenText } from "../document/text.js";
import { normaliseArabic } from "../languages/arabic.js";
import { groupBy, range } from "../support/collections.js";
import type { WordPieces } from "./word-pieces.js";

/** The vectors wanted for one zero: the words either side of it, and some spans before it. */
export interface Query {
  readonly zero: Zero;
  /** The window runs from this sentence through the zero's. */
  readonly firstSentence: number;
  readonly spans: readonly Span[];
}

export type PieceRange = readonly [start: number, end: number];

export interface Window {
  /** `[CLS] sentence [SEP] sentence [SEP]`, however long. */
  readonly pieces: readonly number[];
  /** Each distinct range to average. A range becomes one row of the document's vectors. */
  readonly ranges: readonly PieceRange[];
  /** The piece at which segment B starts. Absent where all is segment A. */
  readonly secondFrom?: number;
}

export interface WindowStyle {
  readonly wordPieces: WordPieces;
  /** Whether every zero of a window, anaphoric or not, stays in the text as `*`. */
  readonly marker: boolean;
  /** With 2, the earlier sentences are one segment, and the zero's is segment B (footnote 3). */
  readonly segments?: 1 | 2;
}

export interface DocumentPlan {
  readonly windows: readonly Window[];
  /** For each query, its rows: the word before, the word after, then each span. */
  readonly rows: readonly (readonly number[])[];
}

const GAP_MARKER = "*";

/** A word as it is given to the tokenizer. */
export function encoderWord(token: Token, language: string): string {
  return language === "ar" ? normaliseArabic(tokenText(token)) : tokenText(token);
}

interface Layout {
  readonly pieces: number[];
  /** By sentence, each word's pieces, between the [CLS] or [SEP] on either side. */
  readonly words: Map<number, PieceRange[]>;
}

function layOut(
  document: Document,
  sentences: readonly number[],
  gaps: ReadonlyMap<string, readonly Zero[]>,
  { wordPieces, segments = 1 }: WindowStyle,
): Layout {
  const pieces = [wordPieces.start];
  const append = (ids: readonly number[]): PieceRange => [pieces.length, pieces.push(...ids)];
  const words = new Map<number, PieceRange[]>();
  for (const sentence of sentences) {
    const { tokens } = document.sentences[sentence]!;
    const ranges: PieceRange[] = [[pieces.length - 1, pieces.length]];
    for (const position of range(0, tokens.length + 1)) {
      gaps.get(`${sentence} ${position}`)?.forEach(() => append(wordPieces.idsOf(GAP_MARKER)));
      const token = tokens[position];
      if (!token && segments === 2 && sentence < sentences.at(-1)! - 1) continue;
      const word = token && encoderWord(token, document.language);
      ranges.push(append(word === undefined ? [wordPieces.separator] : wordPieces.idsOf(word)));
    }
    words.set(sentence, ranges);
  }
  return { pieces, words };
}

function rangesOf({ zero, spans }: Query, { words }: Layout): PieceRange[] {
  const around = words.get(zero.sentence)!;
  return [
    around[zero.position]!,
    around[zero.position + 1]!,
    ...spans.map(({ sentence, start, end }): PieceRange => {
      const ranges = words.get(sentence)!;
      return [ranges[start + 1]![0], ranges[end]![1]];
    }),
  ];
}

export function planDocument(
  document: Document,
  queries: readonly Query[],
  style: WindowStyle,
): DocumentPlan {
  const { marker, segments } = style;
  const gaps = groupBy(marker ? document.zeros : [], (zero) => `${zero.sentence} ${zero.position}`);
  const sameWindow = groupBy(queries, (query) => `${query.firstSentence} ${query.zero.sentence}`);
  const windows: Window[] = [];
  const rows = new Map<Query, number[]>();
  let rowCount = 0;
  for (const group of sameWindow.values()) {
    const sentences = range(group[0]!.firstSentence, group[0]!.zero.sentence + 1);
    const layout = layOut(document, sentences, gaps, style);
    const ranges: PieceRange[] = [];
    const known = new Map<string, number>();
    const rowOf = (wanted: PieceRange): number => {
      const key = wanted.join();
      if (!known.has(key)) known.set(key, rowCount + ranges.push(wanted) - 1);
      return known.get(key)!;
    };
    for (const query of group) rows.set(query, rangesOf(query, layout).map(rowOf));
    const secondFrom = layout.words.get(sentences.at(-1)!)![0]![1];
    const hasTwo = segments === 2 && sentences.length > 1;
    windows.push({ pieces: layout.pieces, ranges, ...(hasTwo && { secondFrom }) });
    rowCount += ranges.length;
  }
  return { windows, rows: queries.map((query) => rows.get(query)!) };
}
