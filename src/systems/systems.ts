/** Every built-in system by name, and systems that users define. */
import type { Phrase } from "../document/model.js";
import type { LayerSetting } from "../neural/encoder/encoder.js";
import { InputError, unknownName } from "../support/errors.js";
import { type JsonObject, sha256 } from "../support/hash.js";
import { entityResolver } from "./entity.js";
import { bertFeatures } from "./first-paper/bert-features.js";
import { bertFinetuned } from "./first-paper/bert-finetuned.js";
import { chenNg } from "./first-paper/chen-ng.js";
import { chenNg2015 } from "./first-paper/chen-ng-2015.js";
import { liu2017 } from "./first-paper/liu-2017.js";
import { paperResolver } from "./first-paper/paper.js";
import { yin2016 } from "./first-paper/yin-2016.js";
import { yin2017 } from "./first-paper/yin-2017.js";
import { yin2018 } from "./first-paper/yin-2018.js";
import { zhaoNg } from "./first-paper/zhao-ng.js";
import { clusterRule } from "./polish-paper/cluster-rules.js";
import { crete, creteTuned } from "./polish-paper/crete.js";
import type { Example, Model, Problem, Resolver } from "./resolver.js";
import { ruleResolver } from "./rules.js";

type Factory = (options: JsonObject, layers?: string) => Resolver;

/** The systems by name, under the module that defines them. */
const MODULES: Readonly<Record<string, Readonly<Record<string, Factory>>>> = {
  rules: {
    "nearest-np": () => ruleResolver("nearest-np"),
    "nearest-subject": () => ruleResolver("nearest-subject"),
    "first-subject": () => ruleResolver("first-subject"),
    "first-topic": () => ruleResolver("first-topic"),
    "first-name": () => ruleResolver("first-name"),
  },
  "first-paper/paper": {
    paper: (options, layers) => paperResolver("paper", options, layers),
    "paper-tuned": (options, layers) => paperResolver("paper-tuned", options, layers),
    "paper-compact": (options, layers) => paperResolver("paper-compact", options, layers),
  },
  "first-paper/zhao-ng": { "zhao-ng": zhaoNg },
  "first-paper/chen-ng-2015": { "chen-ng-2015": chenNg2015 },
  "first-paper/chen-ng": { "chen-ng": chenNg },
  "first-paper/yin-2016": { "yin-2016": yin2016 },
  "first-paper/yin-2017": { "yin-2017": yin2017 },
  "first-paper/liu-2017": { "liu-2017": liu2017 },
  "first-paper/yin-2018": { "yin-2018": yin2018 },
  "first-paper/bert-features": { "bert-features": bertFeatures },
  "first-paper/bert-finetuned": { "bert-finetuned": bertFinetuned },
  "polish-paper/crete": { crete, "crete-tuned": creteTuned },
  entity: { entity: entityResolver },
  "polish-paper/cluster-rules": { "salient-cluster": () => clusterRule("salient-cluster") },
};

export const SYSTEM_NAMES: readonly string[] = Object.values(MODULES).flatMap(Object.keys);

/** The path in this folder, without its ending, of a built-in system's module. */
export function moduleOf(system: string): string {
  const module = Object.keys(MODULES).find((path) => Object.hasOwn(MODULES[path]!, system));
  if (module === undefined) throw unknownName("system", system, SYSTEM_NAMES);
  return module;
}

export interface SystemChoice {
  /** A built-in system's name, or a resolver of your own. */
  readonly system: string | Resolver;
  /** For a system that reads BERT: `1` to `12`, `last4`, `all`, or a mix such as `5+7+9`. */
  readonly layers?: LayerSetting;
  /** Hyperparameters to change. */
  readonly options?: JsonObject;
}

export function chooseResolver({ system, layers, options = {} }: SystemChoice): Resolver {
  const resolver =
    typeof system === "object"
      ? system
      : MODULES[moduleOf(String(system))]![system]!(options, layers?.toString());
  if (layers !== undefined && resolver.layers === undefined) {
    throw new InputError(`${resolver.name} does not read BERT, so it takes no layers`);
  }
  const ignored = Object.keys(options).find((name) => !(name in resolver.options));
  if (ignored) throw new InputError(`${resolver.name} has no option ${ignored}`);
  return resolver;
}

/** Higher is better. Of equal scores, the candidate nearest the zero wins. */
export type Scorer = (candidate: Phrase, problem: Problem) => number;

type ResolverDefinition =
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
