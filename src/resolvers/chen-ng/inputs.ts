/** What each tower reads: static word vectors, then the syntactic features. */
import type { Token } from "../../document/model.js";
import type { Encoder } from "../../encoder/encoder.js";
import type { Pretrained } from "../../encoder/pretrained.js";
import { encoderWord } from "../../encoder/windows.js";
import { memoize } from "../../support/collections.js";
import type { Problem } from "../resolver.js";
import { CANDIDATE_FEATURES, pairsOf, type Table, ZERO_FEATURES } from "../syntactic/features.js";
import { governingVerb } from "../syntactic/surroundings.js";

/** Each is the parts of one row of its tower's input. */
export interface Inputs {
  readonly zero: readonly Float32Array[];
  readonly candidates: readonly (readonly Float32Array[])[];
}

export function inputWidths(width: number): { zero: number; candidate: number } {
  return {
    zero: 2 * width + Object.keys(ZERO_FEATURES).length,
    candidate: width + Object.keys(CANDIDATE_FEATURES).length,
  };
}

/** A test stays 0 or 1, and a distance grows slowly. */
function valuesOf<T>(table: Table<T>, item: T): Float32Array {
  return Float32Array.from(Object.values(table), (read) => Math.log2(1 + Number(read(item))));
}

/** The direction of the word's pieces' mean, at length 1 so that it does not drown the features. */
function staticVector(pieces: Float32Array, width: number): Float32Array {
  const total = new Float32Array(width);
  pieces.forEach((value, index) => (total[index % width]! += value));
  const length = Math.hypot(...total) || 1;
  return total.map((value) => value / length);
}

/** Returns a reader of problems that have candidates. It remembers each word and problem. */
export function inputReader(
  { wordPieces, config: { hidden_size: width } }: Encoder,
  pretrained: Pretrained,
): (problem: Problem) => Inputs {
  const [known, absent] = [new Map<string, Float32Array>(), new Float32Array(width)];
  const vectorOf = (token: Token | undefined, language: string): Float32Array => {
    if (!token) return absent;
    const word = encoderWord(token, language);
    if (!known.has(word)) {
      known.set(word, staticVector(pretrained.embeddings("word", wordPieces.idsOf(word)), width));
    }
    return known.get(word)!;
  };
  return memoize((problem: Problem): Inputs => {
    const { document, zero } = problem;
    const word = (sentence: number, index = -1): Float32Array =>
      vectorOf(document.sentences[sentence]!.tokens[index], document.language);
    const pairs = pairsOf(problem);
    const { gap } = pairs[0]!;
    return {
      zero: [
        word(zero.sentence, zero.position - 1),
        word(zero.sentence, zero.predicate ?? governingVerb(gap.around)),
        valuesOf(ZERO_FEATURES, gap),
      ],
      candidates: pairs.map((pair) => [
        word(pair.candidate.sentence, pair.candidate.head),
        valuesOf(CANDIDATE_FEATURES, pair),
      ]),
    };
  });
}
