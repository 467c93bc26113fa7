/** Every built-in system, by the name that users give it. */
import type { LayerSetting } from "../encoder/layers.js";
import { InputError, unknownName } from "../support/errors.js";
import type { JsonObject } from "../support/hash.js";
import { bertFeatures } from "./bert-features/resolver.js";
import { bertFinetuned } from "./bert-finetuned/resolver.js";
import { chenNg } from "./chen-ng/resolver.js";
import { crete, creteTuned } from "./crete/resolver.js";
import { entityResolver } from "./entity/resolver.js";
import { paperResolver } from "./paper/resolver.js";
import type { Resolver } from "./resolver.js";
import { ruleResolver } from "./rules.js";
import { clusterRule } from "./stand-ins/rules.js";
import { zhaoNg } from "./zhao-ng/resolver.js";

const SYSTEMS: Readonly<Record<string, (options: JsonObject, layers?: string) => Resolver>> = {
  "nearest-np": () => ruleResolver("nearest-np"),
  "nearest-subject": () => ruleResolver("nearest-subject"),
  "first-subject": () => ruleResolver("first-subject"),
  "first-topic": () => ruleResolver("first-topic"),
  "first-name": () => ruleResolver("first-name"),
  paper: (options, layers) => paperResolver("paper", options, layers),
  "paper-tuned": (options, layers) => paperResolver("paper-tuned", options, layers),
  "paper-compact": (options, layers) => paperResolver("paper-compact", options, layers),
  "zhao-ng": (options) => zhaoNg(options),
  "chen-ng": (options) => chenNg(options),
  "bert-features": (options, layers) => bertFeatures(options, layers),
  "bert-finetuned": (options, layers) => bertFinetuned(options, layers),
  crete: (options) => crete(options),
  "crete-tuned": (options) => creteTuned(options),
  entity: (options, layers) => entityResolver(options, layers),
  "salient-cluster": () => clusterRule("salient-cluster"),
};

export const SYSTEM_NAMES: readonly string[] = Object.keys(SYSTEMS);

export interface SystemChoice {
  /** A built-in system's name, or a resolver of your own. */
  readonly system: string | Resolver;
  /** For a system that reads BERT: `1` to `12`, `last4`, `all`, or a mix such as `5+7+9`. */
  readonly layers?: LayerSetting;
  /** Hyperparameters to change. */
  readonly options?: JsonObject;
}

export function chooseResolver({ system, layers, options = {} }: SystemChoice): Resolver {
  if (typeof system === "string" && !SYSTEM_NAMES.includes(system)) {
    throw unknownName("system", system, SYSTEM_NAMES);
  }
  const resolver =
    typeof system === "string" ? SYSTEMS[system]!(options, layers?.toString()) : system;
  if (layers !== undefined && resolver.layers === undefined) {
    throw new InputError(`${resolver.name} does not read BERT, so it takes no layers`);
  }
  const ignored = Object.keys(options).find((name) => !(name in resolver.options));
  if (ignored) throw new InputError(`${resolver.name} has no option ${ignored}`);
  return resolver;
}
