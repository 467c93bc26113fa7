import { isAnaphoric } from "../document/coreference.js";
import type { Document } from "../document/model.js";
import { type Prediction, scoredCandidate } from "../records/predictions.js";
import { chosenIndex } from "../resolvers/choice.js";
import type { Model, Resolver } from "../resolvers/resolver.js";
import { InputError } from "../support/errors.js";
import type { WorkOptions } from "../support/progress.js";
import { goldOf, questionsOf } from "./examples.js";

/** Asks a model about the anaphoric zeros, or with `mayDecline` about all, and marks its answers. */
export async function predict(
  { resolver, model }: { resolver: Resolver; model: Model },
  documents: readonly Document[],
  split: string,
  work: WorkOptions & { readonly mayDecline?: boolean },
): Promise<Prediction[]> {
  const questions = questionsOf(documents, resolver.setting, work.mayDecline);
  const problems = questions.map((question) => question.problem);
  const answers = await model.resolve(problems, work);
  return questions.map((question, index) => {
    const { labelled, zeroIndex, problem } = question;
    const answer = answers[index];
    const candidates = answer?.candidates ?? problem.candidates;
    if (answer?.scores.length !== candidates.length || !answer.scores.every(Number.isFinite)) {
      const place = `zero ${zeroIndex} of ${labelled.id}`;
      throw new InputError(`${resolver.name} must give each candidate a finite score (${place})`);
    }
    const gold = goldOf(question, candidates);
    return {
      split,
      document: labelled.id,
      genre: labelled.genre,
      zero: zeroIndex,
      sentence: problem.zero.sentence,
      position: problem.zero.position,
      anaphoric: isAnaphoric(labelled, zeroIndex),
      found: true,
      candidates: candidates.map((span, at) =>
        scoredCandidate(span, gold[at]!, answer.scores[at]!),
      ),
      chosen: chosenIndex(problem, answer),
    };
  });
}
