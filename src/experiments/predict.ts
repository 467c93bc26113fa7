import { isAnaphoric } from "../document/coreference.js";
import type { Document } from "../document/model.js";
import { type Prediction, scoredCandidate } from "../records/predictions.js";
import type { Model, Resolver } from "../resolvers/resolver.js";
import type { WorkOptions } from "../support/progress.js";
import { checkAnswer } from "./answers.js";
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
    const place = `zero ${zeroIndex} of ${labelled.id}`;
    const { candidates, scores, chosen } = checkAnswer(resolver, problem, answers[index], place);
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
      candidates: candidates.map((span, at) => scoredCandidate(span, gold[at]!, scores[at]!)),
      chosen,
    };
  });
}
