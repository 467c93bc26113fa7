import type { Phrase } from "../document/model.js";
import { chosenIndex } from "../resolvers/choice.js";
import type { Answer, Problem, Resolver } from "../resolvers/resolver.js";
import { InputError } from "../support/errors.js";

export interface CheckedAnswer {
  readonly candidates: readonly Phrase[];
  readonly scores: readonly number[];
  readonly chosen: number | null;
}

/** Refuses an answer that would be marked wrongly. `place` names the zero for the error. */
export function checkAnswer(
  { name }: Resolver,
  problem: Problem,
  answer: Answer | undefined,
  place: string,
): CheckedAnswer {
  const candidates = answer?.candidates ?? problem.candidates;
  if (answer?.scores.length !== candidates.length || !answer.scores.every(Number.isFinite)) {
    throw new InputError(`${name} must give each candidate a finite score (${place})`);
  }
  return { candidates, scores: answer.scores, chosen: chosenIndex(problem, answer) };
}
