/**
 * The ranker, in two stages. The first turns each word's BERT layers into a short vector, which is
 * all that is kept of a chunk. The second builds each phrase and zero from four such words and its
 * features, and scores each pair.
 */
import { chunk, mean } from "es-toolkit";
import type { Reading } from "../document/plain-text.js";
import type { PlainText } from "../document/segmentation.js";
import type { WordBlock } from "../neural/encoder/vectors.js";
import {
  type Arrays,
  compile,
  dense,
  type Feeds,
  type InputShape,
  layerMix,
  layersFeed,
  mixShapes,
  type Network,
  type Ops,
} from "../neural/ops.js";
import { softmax } from "../neural/softmax.js";
import { MEMBER_COLUMNS, memberFeatures, PAIR_COLUMNS, pairFeatures } from "./features.js";
import type { Member } from "./members.js";
import { type EntityOptions, uses } from "./options.js";
import { type Pair, pairsOf } from "./pairs.js";

export type RankerShape = InputShape & Pick<EntityOptions, "wordUnits" | "pairUnits">;

const WORDS_PER_MEMBER = 4;
/** In how many ways two heads can be alike. */
const LIKENESSES = 8;

export function rankerShapes(shape: RankerShape): Record<string, [number, number]> {
  const { width, wordUnits: word, pairUnits: pair } = shape;
  return {
    ...mixShapes(shape),
    word: [width, word],
    "word.bias": [1, word],
    member: [WORDS_PER_MEMBER * word, 2 * word],
    memberFeatures: [MEMBER_COLUMNS, 2 * word],
    anaphor: [2 * word, pair],
    antecedent: [2 * word, pair],
    query: [2 * word, pair],
    key: [2 * word, pair],
    pairFeatures: [PAIR_COLUMNS, pair],
    alike: [word, LIKENESSES],
    alikeness: [LIKENESSES, pair],
    hidden: [pair, pair >> 1 || 1],
    "hidden.bias": [1, pair >> 1 || 1],
    score: [pair >> 1 || 1, 1],
  };
}

function shorten<T>(ops: Ops<T>, shape: RankerShape): T {
  return dense(ops, ops.dropout(layerMix(ops, shape)), "word"); // [words, wordUnits]
}

function rank<T>(ops: Ops<T>, words: T, { wordUnits }: RankerShape): T {
  const { add, dropout, gather, input, matMul, relu, weight } = ops;
  const times = (matrix: T, name: string): T => matMul(matrix, weight(name));
  const own = ops.reshape(gather(dropout(words), "memberWords"), WORDS_PER_MEMBER * wordUnits);
  const features = times(input("memberFeatures"), "memberFeatures");
  const members = dropout(relu(add(times(own, "member"), features))); // [members, 2 * wordUnits]
  const side = (name: string, rows: string): T => gather(times(members, name), rows);
  const heads = ops.multiply(gather(words, "anaphorHeads"), gather(words, "antecedentHeads"));
  const pairs = add(
    side("anaphor", "anaphors"),
    side("antecedent", "antecedents"),
    ops.multiply(side("query", "anaphors"), side("key", "antecedents")),
    times(input("pairFeatures"), "pairFeatures"),
    times(times(heads, "alike"), "alikeness"),
  ); // [pairs, pairUnits]
  return times(relu(dense(ops, relu(pairs), "hidden")), "score");
}

function wordStage(shape: RankerShape): Network<"shortWords"> {
  return (ops) => ({ shortWords: shorten(ops, shape) });
}

function pairStage(shape: RankerShape): Network<"scores"> {
  return (ops) => ({ scores: rank(ops, ops.input("words"), shape) });
}

export function bothStages(shape: RankerShape): Network<"scores"> {
  return (ops) => ({ scores: rank(ops, shorten(ops, shape), shape) });
}

/** A phrase's head, edges and next word, which may be its particle; a predicate and those by it. */
export function wordsOf(member: Member, { words }: PlainText, options: EntityOptions): number[] {
  const { head, start, end } = member;
  const ofPhrase = uses(options, "boundaries")
    ? [head, start, end - 1, end]
    : [head, head, head, head];
  const ofZero = uses(options, "predicate")
    ? [head, head - 1, head + 1, head + 2]
    : [start, start - 1, start, start - 1];
  return (member.zero ? ofZero : ofPhrase).map((word) =>
    Math.max(0, Math.min(words.length - 1, word)),
  );
}

/** `rowsOf` gives the rows of the word vectors that stand for a member. */
export function pairFeeds(
  pairs: readonly Pair[],
  rowsOf: (member: Member) => readonly number[],
  options: EntityOptions,
): Feeds {
  const rows = new Map<Member, number>();
  const rowOf = (member: Member): number =>
    rows.get(member) ?? rows.set(member, rows.size).size - 1;
  const anaphors = Int32Array.from(pairs, ({ anaphor }) => rowOf(anaphor));
  const antecedents = Int32Array.from(pairs, ({ antecedent }) => rowOf(antecedent));
  const members = [...rows.keys()];
  const memberWords = Int32Array.from(members.flatMap(rowsOf));
  const headOf = (member: number): number => memberWords[member * WORDS_PER_MEMBER]!;
  return {
    anaphors,
    antecedents,
    anaphorHeads: anaphors.map(headOf),
    antecedentHeads: antecedents.map(headOf),
    memberWords,
    memberFeatures: memberFeatures(members, options),
    pairFeatures: pairFeatures(pairs, options),
  };
}

// Runs the trained ranker: keeps short word vectors, and gives each anaphor's links' probabilities.

/** An anaphor's possible antecedents, itself for "none", with probabilities that sum to 1. */
export type Choices = ReadonlyMap<Member, number>;

/** One text's kept vectors. */
export interface Ranking {
  keep(block: WordBlock): Promise<void>;
  /** For a reading of this text, once all its blocks are kept. */
  choicesOf(reading: Reading, anaphors: readonly Member[]): Promise<Choices[]>;
}

export interface Ranker {
  start(text: PlainText): Ranking;
  release(): Promise<void>;
}

const ANAPHORS_PER_CALL = 64;

/** Several rankers answer as one, with the mean of their probabilities. */
export async function openRanker(
  shape: RankerShape,
  rankers: readonly Arrays[],
  options: EntityOptions,
): Promise<Ranker> {
  const networks = await Promise.all(
    rankers.map(async (arrays) => ({
      first: await compile(wordStage(shape), arrays),
      second: await compile(pairStage(shape), arrays),
    })),
  );
  const start = (text: PlainText): Ranking => {
    const kept = networks.map((stages) => {
      const values = new Float32Array(text.words.length * shape.wordUnits);
      return { ...stages, words: { shape: [text.words.length, shape.wordUnits], values } };
    });
    // The phrases that a zero may link to are asked for again when all chains are made.
    const ranked = new Map<Member, Choices>();
    return {
      async keep(block) {
        for (const { first, words } of kept) {
          const { shortWords } = await first.run(layersFeed(block.values, shape));
          words.values.set(shortWords, block.first * shape.wordUnits);
        }
      },
      async choicesOf(reading, anaphors) {
        const unranked = anaphors.filter((anaphor) => !ranked.has(anaphor));
        for (const group of chunk(unranked, ANAPHORS_PER_CALL)) {
          const pairs = group.map((anaphor) => pairsOf(reading, anaphor, options));
          const feeds = pairFeeds(pairs.flat(), (it) => wordsOf(it, text, options), options);
          const scores: Float32Array[] = [];
          for (const { second, words } of pairs.some(({ length }) => length > 0) ? kept : []) {
            scores.push((await second.run({ ...feeds, words })).scores);
          }
          let start = 0;
          for (const [index, own] of pairs.entries()) {
            const shares = scores.map((all) =>
              softmax([...all.subarray(start, start + own.length)]),
            );
            const shareOf = (at: number): number => mean(shares.map((each) => each[at]!));
            ranked.set(
              group[index]!,
              new Map(own.map(({ antecedent }, at) => [antecedent, shareOf(at)])),
            );
            start += own.length;
          }
        }
        return anaphors.map((anaphor) => ranked.get(anaphor)!);
      },
    };
  };
  return {
    start,
    async release() {
      for (const stage of networks.flatMap(({ first, second }) => [first, second]))
        await stage.release();
    },
  };
}
