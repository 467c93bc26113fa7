/** The two texts that the bi-attentive network compares: around the gap, and the candidate. */
import { windowStart } from "../../candidates/candidates.js";
import type { Document, Span } from "../../document/model.js";
import type { PieceStates, SegmentedWindow } from "../../encoder/piece-states.js";
import type { PieceRange, Query } from "../../encoder/windows.js";
import { groupBy, range } from "../../support/collections.js";
import type { Problem } from "../resolver.js";

const WORDS_EACH_SIDE = 10;
const CANDIDATE_WORDS = 8;

/** Every word of a zero's window. */
export function wordsOf(
  { sentences }: Document,
  { zero, firstSentence }: Omit<Query, "spans">,
): Span[] {
  return range(firstSentence, zero.sentence + 1).flatMap((sentence) =>
    sentences[sentence]!.tokens.map((_, start) => ({ sentence, start, end: start + 1 })),
  );
}

export interface Batch {
  /** [layers, words, width]: each word's mean over its pieces, once however often it is used. */
  readonly words: Float32Array;
  readonly wordCount: number;
  /** The distinct texts, as rows of `words`. */
  readonly texts: readonly (readonly number[])[];
  /** For each pair, the index of its zero's text and of its candidate's. */
  readonly pairs: readonly (readonly [zero: number, candidate: number])[];
}

/** The zero's text, with the gap's marker in the middle, and then each candidate's. */
function textsOf({ document, zero, candidates }: Problem, states: PieceStates): PieceRange[][] {
  const [before, after, ...pieces] = states.placementOf(zero).ranges;
  const words = wordsOf(document, { zero, firstSentence: windowStart(document, zero.sentence) });
  const indexOf = (sentence: number, token: number): number =>
    words.filter((word) => word.sentence < sentence).length + token;
  const gap = indexOf(zero.sentence, zero.position);
  return [
    [
      ...pieces.slice(Math.max(0, gap - WORDS_EACH_SIDE), gap),
      [before![1], after![0]],
      ...pieces.slice(gap, gap + WORDS_EACH_SIDE),
    ],
    ...candidates.map(({ sentence, start, end }) =>
      pieces.slice(indexOf(sentence, start), indexOf(sentence, end)).slice(-CANDIDATE_WORDS),
    ),
  ];
}

/** Numbers things in order of first sight, by their JSON. */
function numbering<T>(): { items: T[]; numberOf(item: T): number } {
  const [items, numbers] = [[] as T[], new Map<string, number>()];
  const numberOf = (item: T): number => {
    const key = JSON.stringify(item);
    if (!numbers.has(key)) numbers.set(key, items.push(item) - 1);
    return numbers.get(key)!;
  };
  return { items, numberOf };
}

export function batchOf(
  problems: readonly Problem[],
  states: PieceStates,
  { layers, width }: { layers: number; width: number },
): Batch {
  const windowOf = ({ zero }: Problem): SegmentedWindow => states.placementOf(zero).window;
  const windows = [...new Set(problems.map(windowOf))];
  const words = numbering<{ window: number; pieces: PieceRange }>();
  const texts = numbering<number[]>();
  const pairs = problems.flatMap((problem) => {
    const window = windows.indexOf(windowOf(problem));
    const [zero, ...candidates] = textsOf(problem, states).map((text) =>
      texts.numberOf(text.map((pieces) => words.numberOf({ window, pieces }))),
    );
    return candidates.map((candidate) => [zero!, candidate] as const);
  });

  const wordCount = words.items.length;
  const values = new Float32Array(layers * wordCount * width);
  for (const [at, own] of groupBy(range(0, wordCount), (word) => words.items[word]!.window)) {
    states.read(windows[at]!, (source, layer) => {
      for (const word of own) {
        const rows = windows[at]!.rows.slice(...words.items[word]!.pieces);
        const [target, share] = [(layer * wordCount + word) * width, 1 / rows.length];
        for (const row of rows) {
          for (let unit = 0; unit < width; unit++) {
            values[target + unit]! += share * source[row * width + unit]!;
          }
        }
      }
    });
  }
  return { words: values, wordCount, texts: texts.items, pairs };
}
