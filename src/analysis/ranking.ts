import type { ScoreKind } from "../records/record.js";
import { compareNearness } from "../resolvers/choice.js";
import { softmax } from "../support/softmax.js";
import type { Attempt, Case } from "./casebook.js";

export interface Ranked {
  /** The index in `Case.phrases`. */
  readonly index: number;
  readonly score: number;
  /** Null for a rule, which only orders its candidates. */
  readonly probability: number | null;
}

/** A run's candidates, best first. Among equal scores: the answer, then the nearest. */
export function rankingOf({ phrases }: Case, attempt: Attempt, kind: ScoreKind): Ranked[] {
  const { scores, chosen } = attempt;
  const order = [...scores.keys()]
    .filter((index) => scores[index] !== null)
    .sort(
      (a, b) =>
        scores[b]! - scores[a]! ||
        Number(b === chosen) - Number(a === chosen) ||
        compareNearness(phrases[b]!, phrases[a]!),
    );
  const sorted = order.map((index) => scores[index]!);
  const probabilities = kind === "logit" ? softmax(sorted) : kind === "probability" ? sorted : [];
  return order.map((index, at) => {
    return { index, score: sorted[at]!, probability: probabilities[at] ?? null };
  });
}

/** Each phrase's rank in a run, from 1. A phrase that was no candidate has none. */
export function ranksOf(zero: Case, attempt: Attempt | null | undefined): Map<number, number> {
  const ranking = attempt ? rankingOf(zero, attempt, "rank") : [];
  return new Map(ranking.map(({ index }, at) => [index, at + 1]));
}
