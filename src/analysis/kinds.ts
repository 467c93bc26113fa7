import type { Counts } from "../metrics/resolution.js";
import type { Attempt, Case } from "./casebook.js";

/** Every outcome, in the order that tables list them. docs/errors.md defines each. */
export const KINDS = [
  "correct",
  "wrong entity",
  "agreement clash",
  "right entity, wrong span",
  "no right candidate",
  "abstained",
  "missed zero",
  "spurious zero",
  "rightly unlinked",
] as const;

export type Kind = (typeof KINDS)[number];

export function isError(kind: Kind): boolean {
  return kind !== "correct" && kind !== "rightly unlinked";
}

/** The first stage that failed takes the blame: detection, then candidates, then the choice. */
export function kindOf(zero: Case, { found, scores, chosen }: Attempt): Kind {
  if (!found) return "missed zero";
  if (!zero.gold) return zero.inCorpus && chosen === null ? "rightly unlinked" : "spurious zero";
  const isRight = (score: number | null, at: number): boolean =>
    score !== null && zero.phrases[at]!.verdict === "correct";
  if (!scores.some(isRight)) return "no right candidate";
  return chosen === null ? "abstained" : zero.phrases[chosen]!.verdict;
}

/** What one zero adds to the first paper's counts. */
export function countsOfOutcome(kind: Kind, anaphoric: boolean, answered: boolean): Counts {
  const reachable = anaphoric && kind !== "missed zero" && kind !== "no right candidate";
  return {
    hits: Number(kind === "correct"),
    key: Number(anaphoric),
    response: Number(answered),
    reachable: Number(reachable),
  };
}
