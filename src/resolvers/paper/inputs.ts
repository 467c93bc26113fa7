/** Equations 3 to 11: what the network is told about a zero and each of its candidates. */
import type { Document, Phrase, Role } from "../../document/model.js";
import type { Vectors } from "../../encoder/vectors.js";
import { groupBy, range, sum } from "../../support/collections.js";
import type { Problem } from "../resolver.js";

/** `same_sentence` and `find_distance`. */
export const POSITIONAL_FEATURES = 2;

/** Where the zero's role is an input, it has one unit for each of these. */
export const ROLES: readonly Role[] = ["subject", "object", "indirect-object", "topic", "other"];

/** Zeros that stand before one predicate have the same neighbours: only a role tells them apart. */
export function hasSharedPredicate({ zeros }: Document): boolean {
  const placed = zeros.filter(({ predicate }) => predicate !== undefined);
  const groups = groupBy(placed, (zero) => `${zero.sentence} ${zero.position} ${zero.predicate}`);
  return [...groups.values()].some((group) => group.some(({ role }) => role !== group[0]!.role));
}

export type DistanceRange = readonly [shortest: number, longest: number];

export interface Batch {
  /** How many candidates each zero has. */
  readonly sizes: readonly number[];
  /** [layers, zeros, 2 * width]: the words before and after each gap (equation 9), and any role. */
  readonly zeros: Float32Array;
  /** [layers, pairs, width + 2]: each candidate's mean and its two features (equation 10). */
  readonly candidates: Float32Array;
}

/** The number of words between a candidate and the gap. */
export function wordDistance({ document, zero }: Problem, candidate: Phrase): number {
  const between = range(candidate.sentence, zero.sentence);
  const words = sum(between.map((sentence) => document.sentences[sentence]!.tokens.length));
  return words + zero.position - candidate.end;
}

export function distanceRange(problems: readonly Problem[]): DistanceRange {
  const distances = problems.flatMap((problem) =>
    problem.candidates.map((candidate) => wordDistance(problem, candidate)),
  );
  return [distances.reduce((a, b) => Math.min(a, b)), distances.reduce((a, b) => Math.max(a, b))];
}

/** Without a range of distances, both positional features stay 0. */
export function batchOf(
  problems: readonly Problem[],
  vectors: Vectors,
  distances: DistanceRange | undefined,
  withRole = false,
): Batch {
  const { width, layers } = vectors;
  const rowWidth = width + POSITIONAL_FEATURES;
  const zeroWidth = 2 * width + (withRole ? ROLES.length : 0);
  const sizes = problems.map((problem) => problem.candidates.length);
  const [zeroStride, pairStride] = [problems.length * zeroWidth, sum(sizes) * rowWidth];
  const zeros = new Float32Array(layers.length * zeroStride);
  const candidates = new Float32Array(layers.length * pairStride);
  let pair = 0;
  problems.forEach((problem, row) => {
    vectors.read(problem.zero, (vector) =>
      vector < 2
        ? { values: zeros, offset: row * zeroWidth + vector * width, layerStride: zeroStride }
        : { values: candidates, offset: (pair + vector - 2) * rowWidth, layerStride: pairStride },
    );
    const roleUnit = row * zeroWidth + 2 * width + ROLES.indexOf(problem.zero.role);
    if (withRole) layers.forEach((_, layer) => (zeros[layer * zeroStride + roleUnit] = 1));
    for (const candidate of problem.candidates) {
      const offset = pair++ * rowWidth + width;
      if (!distances) continue;
      const [shortest, longest] = distances;
      const scaled = (wordDistance(problem, candidate) - shortest) / (longest - shortest || 1);
      const sameSentence = Number(candidate.sentence === problem.zero.sentence);
      const features = [sameSentence, Math.min(1, Math.max(0, scaled))];
      // A mix's weights sum to 1, so a feature that every layer repeats comes through unchanged.
      layers.forEach((_, layer) => candidates.set(features, layer * pairStride + offset));
    }
  });
  return { sizes, zeros, candidates };
}
