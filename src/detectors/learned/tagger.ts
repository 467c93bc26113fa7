/** Runs the trained tagger on a text's blocks of word vectors. */
import type { Document } from "../../document/model.js";
import { plainTextOf } from "../../document/plain-text.js";
import type { SegmentedText, TextRange } from "../../document/segmentation.js";
import type { WordBlock, WordVectors } from "../../encoder/word-vectors.js";
import type { Arrays } from "../../learning/ops.js";
import { compile } from "../../learning/ops-inference.js";
import { countWhile } from "../../support/collections.js";
import { type EdgeChoice, taggerInput, taggerNetwork, type TaggerShape } from "./network.js";
import { TAG_COLUMNS, tagColumns, type TagName, TAGS, type TagValue } from "./tags.js";

function best(scores: Float32Array, [start, end]: readonly [number, number]): number {
  let highest = start;
  for (let at = start + 1; at < end; at++) if (scores[at]! > scores[highest]!) highest = at;
  return highest - start;
}

/** The parts of sentences that lie in a block, as ranges of its rows. */
function sentencesIn({ sentences }: SegmentedText, first: number, count: number): TextRange[] {
  const from = countWhile(sentences, ({ end }) => end <= first);
  const to = countWhile(sentences, ({ start }) => start < first + count);
  return sentences.slice(from, to).map(({ start, end }) => ({
    start: Math.max(0, start - first),
    end: Math.min(count, end - first),
  }));
}

/** What the tagger made of a text's words. */
export class Tagging {
  readonly text: SegmentedText;
  /** By head, the words of its phrase. */
  readonly extents: Map<number, TextRange> = new Map();
  readonly scores: Float32Array;

  constructor(text: SegmentedText) {
    this.text = text;
    this.scores = new Float32Array(text.words.length * TAG_COLUMNS);
  }

  tag<Name extends TagName>(word: number, name: Name): TagValue<Name> {
    return TAGS[name][best(this.scores, tagColumns(word, name))];
  }

  /** The probability of yes, in a group of yes and no. */
  probability(word: number, name: TagName): number {
    const [no] = tagColumns(word, name);
    return 1 / (1 + Math.exp(this.scores[no]! - this.scores[no + 1]!));
  }
}

export interface Tagger {
  /** Fills in one block's part of a tagging. */
  tag(block: WordBlock, into: Tagging): Promise<void>;
  release(): Promise<void>;
}

export async function openTagger(shape: TaggerShape, arrays: Arrays): Promise<Tagger> {
  const network = await compile(taggerNetwork(shape), arrays);
  return {
    async tag({ first, count, values }, into) {
      const sentences = sentencesIn(into.text, first, count);
      // Which words are heads is not known yet, and scoring every word's edges costs little.
      const { feeds, edges } = taggerInput(values, shape, sentences, () => true);
      const output = await network.run(feeds);
      into.scores.set(output.tags, first * TAG_COLUMNS);
      const wordOf = ({ columns, words }: EdgeChoice): number =>
        first + words[best(output.edges, columns)]!;
      for (const [row, choices] of edges) {
        if (!into.tag(first + row, "head")) continue;
        into.extents.set(first + row, {
          start: wordOf(choices.first),
          end: wordOf(choices.last) + 1,
        });
      }
    },
    release: () => network.release(),
  };
}

/** Tags documents' plain text from cached vectors. */
export async function tagDocuments(
  documents: readonly Document[],
  arrays: Arrays,
  { vectors, shape }: { vectors: WordVectors; shape: TaggerShape },
  advance?: () => Promise<void>,
): Promise<Tagging[]> {
  const tagger = await openTagger(shape, arrays);
  try {
    const taggings = documents.map((document) => new Tagging(plainTextOf(document)));
    for (const tagging of taggings) {
      for (const block of vectors.blocks(tagging.text)) await tagger.tag(block, tagging);
      await advance?.();
    }
    return taggings;
  } finally {
    await tagger.release();
  }
}
