import type { Span } from "../document/model.js";
import type { Answer, Problem } from "./resolver.js";

/** Negative when `a` is further from the gap than `b`: it ends earlier, or with it but is longer. */
export function compareNearness(a: Span, b: Span): number {
  return a.sentence - b.sentence || a.end - b.end || a.start - b.start;
}

/** The index of an answer's candidate: as it says, or the best score, the nearest of equals. */
export function chosenIndex(problem: Problem, answer: Answer): number | null {
  if (answer.chosen !== undefined) return answer.chosen;
  const { scores, candidates = problem.candidates } = answer;
  if (candidates.length === 0) return null;
  return scores.reduce((best, score, index) => {
    const lead = score - scores[best]! || compareNearness(candidates[index]!, candidates[best]!);
    return lead > 0 ? index : best;
  }, 0);
}
