/** Runs the trained ranker: keeps short word vectors, and gives each anaphor's links' probabilities. */
import type { Reading } from "../../document/reading.js";
import type { SegmentedText } from "../../document/segmentation.js";
import type { WordBlock } from "../../encoder/word-vectors.js";
import { type Arrays, layersFeed } from "../../learning/ops.js";
import { compile } from "../../learning/ops-inference.js";
import { chunks, mean } from "../../support/collections.js";
import { softmax } from "../../support/softmax.js";
import type { Member } from "./members.js";
import { pairFeeds, pairStage, type RankerShape, wordsOf, wordStage } from "./network.js";
import type { EntityOptions } from "./options.js";
import { pairsOf } from "./pairs.js";

/** An anaphor's possible antecedents, itself for "none", with probabilities that sum to 1. */
export type Choices = ReadonlyMap<Member, number>;

/** One text's kept vectors. */
export interface RankedText {
  keep(block: WordBlock): Promise<void>;
  /** For a reading of this text, once all its blocks are kept. */
  choicesOf(reading: Reading, anaphors: readonly Member[]): Promise<Choices[]>;
}

export interface Ranker {
  start(text: SegmentedText): RankedText;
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
  const start = (text: SegmentedText): RankedText => {
    const kept = networks.map((stages) => {
      const values = new Float32Array(text.words.length * shape.wordUnits);
      return { ...stages, words: { shape: [text.words.length, shape.wordUnits], values } };
    });
    return {
      async keep(block) {
        for (const { first, words } of kept) {
          const { shortWords } = await first.run(layersFeed(block.values, shape));
          words.values.set(shortWords, block.first * shape.wordUnits);
        }
      },
      async choicesOf(reading, anaphors) {
        const choices: Choices[] = [];
        for (const group of chunks(anaphors, ANAPHORS_PER_CALL)) {
          const pairs = group.map((anaphor) => pairsOf(reading, anaphor, options));
          const feeds = pairFeeds(pairs.flat(), (it) => wordsOf(it, text, options), options);
          const scores: Float32Array[] = [];
          for (const { second, words } of pairs.some(({ length }) => length > 0) ? kept : []) {
            scores.push((await second.run({ ...feeds, words })).scores);
          }
          let start = 0;
          for (const own of pairs) {
            const shares = scores.map((all) =>
              softmax([...all.subarray(start, start + own.length)]),
            );
            const shareOf = (at: number): number => mean(shares.map((each) => each[at]!));
            choices.push(new Map(own.map(({ antecedent }, at) => [antecedent, shareOf(at)])));
            start += own.length;
          }
        }
        return choices;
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
