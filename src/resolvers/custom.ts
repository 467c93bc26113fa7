import type { Phrase } from "../document/model.js";
import { InputError } from "../support/errors.js";
import { sha256 } from "../support/hash.js";
import type { Example, Model, Problem, Resolver } from "./resolver.js";
import { SYSTEM_NAMES } from "./systems.js";

/** Higher is better. Of equal scores, the candidate nearest the zero wins. */
export type Scorer = (candidate: Phrase, problem: Problem) => number;

export type ResolverDefinition =
  | { readonly name: string; readonly score: Scorer }
  | {
      readonly name: string;
      /** Learns a scorer from the training split's examples. */
      readonly train: (examples: readonly Example[], seed: number) => Scorer | Promise<Scorer>;
    };

function modelOf(score: Scorer): Model {
  return {
    resolve: async (problems) =>
      problems.map((problem) => ({
        scores: problem.candidates.map((candidate) => score(candidate, problem)),
      })),
  };
}

/** A resolver from one function. It sees documents without their coreference, like any other. */
export function defineResolver(definition: ResolverDefinition): Resolver {
  const { name } = definition;
  if (!name || SYSTEM_NAMES.includes(name)) {
    throw new InputError(`a resolver needs a name that no built-in system has, not "${name}"`);
  }
  const learns = "train" in definition;
  return {
    name,
    version: sha256(String(learns ? definition.train : definition.score)).slice(0, 12),
    setting: "gold-azp",
    scoreKind: "rank",
    learns,
    options: {},
    changed: [],
    train: async (data, { seed }) =>
      modelOf(learns ? await definition.train(data.train, seed) : definition.score),
  };
}
