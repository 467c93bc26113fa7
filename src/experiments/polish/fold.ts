/** One fold of cross-validation: every system trained on the rest, and tried in every setting. */
import { candidatesOf } from "../../candidates/candidates.js";
import type { Detector } from "../../detectors/detector.js";
import { withoutCoreference } from "../../document/coreference.js";
import type { Document } from "../../document/model.js";
import type { Model, Resolver, ResolverContext } from "../../resolvers/resolver.js";
import { ruleResolver } from "../../resolvers/rules.js";
import { BARTEK_STYLE, trainBartekStyle } from "../../resolvers/stand-ins/bartek-style.js";
import type { Clusterer } from "../../resolvers/stand-ins/clusterer.js";
import { trainIkarStyle } from "../../resolvers/stand-ins/ikar-style.js";
import { clusterRule } from "../../resolvers/stand-ins/rules.js";
import { examplesOf, withOvertChains } from "../examples.js";
import type { PolishSetting } from "./settings.js";
import type { Trial } from "./trial.js";

/** A system in a setting: one row of the tables, and one run record. */
export interface Entry {
  readonly setting: PolishSetting;
  readonly resolver: Resolver | typeof BARTEK_STYLE;
}

export interface FoldResult {
  readonly details: Model["details"];
  readonly trials: readonly Trial[];
}

/** The system, with the rows that the paper sets beside it, and `first-name`. */
export function entriesOf(system: Resolver, settings: readonly PolishSetting[]): Entry[] {
  return settings.flatMap((setting) => {
    const baselines = [
      ...(setting.zeros === "gold" ? [clusterRule("no-zero-links")] : []),
      setting.clusters === "bartek" ? BARTEK_STYLE : clusterRule("naive-zero"),
      ruleResolver("first-name"),
    ].filter(({ name }) => name !== system.name);
    return [...baselines, system].map((resolver) => ({ setting, resolver }));
  });
}

async function givenIn(
  setting: PolishSetting,
  labelled: Document,
  detector: Detector,
  clusterer: Clusterer | undefined,
): Promise<Document> {
  const blind = withoutCoreference(labelled);
  const zeros =
    setting.zeros === "gold" ? blind.zeros : await detector.detect({ ...blind, zeros: [] });
  const found = { ...blind, zeros };
  const chains = clusterer?.(found).map((mentions, at) => ({
    id: `e${at + 1}`,
    mentions,
    zeros: [],
  }));
  return { ...found, entities: chains ?? withOvertChains(labelled).entities };
}

async function attempt(
  model: Model,
  labelled: Document,
  given: Document,
  context: ResolverContext,
): Promise<Trial> {
  const problems = given.zeros.map((zero) => {
    return { document: given, zero, candidates: candidatesOf(given, zero) };
  });
  return { labelled, given, problems, answers: await model.resolve(problems, context) };
}

/** A result for each entry. Systems learn from gold zeros and clusters, whatever they are tried on. */
export async function runFold(
  entries: readonly Entry[],
  { training, heldOut }: Record<"training" | "heldOut", readonly Document[]>,
  detector: Detector,
  context: ResolverContext,
): Promise<FoldResult[]> {
  const needs = (clusters: string): boolean =>
    entries.some((it) => it.setting.clusters === clusters);
  const bartek = needs("bartek") ? await trainBartekStyle(training, context) : undefined;
  const ikar = needs("ikar") ? await trainIkarStyle(training, context) : undefined;
  const clusterers = { gold: undefined, ikar, bartek: bartek?.clusterer };
  const models = new Map<Entry["resolver"], Model>();
  const views = new Map<PolishSetting, Document[]>();
  const results: FoldResult[] = [];
  for (const { setting, resolver } of entries) {
    if (!("train" in resolver)) models.set(resolver, bartek!.zeroLinks);
    else if (!models.has(resolver)) {
      const train = resolver.learns ? examplesOf(training, resolver.setting) : [];
      models.set(resolver, await resolver.train({ train, dev: [], documents: training }, context));
    }
    if (!views.has(setting)) {
      const clusterer = clusterers[setting.clusters];
      const view = (labelled: Document): Promise<Document> =>
        givenIn(setting, labelled, detector, clusterer);
      views.set(setting, await Promise.all(heldOut.map(view)));
    }
    const model = models.get(resolver)!;
    const trials: Trial[] = [];
    for (const [at, given] of views.get(setting)!.entries()) {
      trials.push(await attempt(model, heldOut[at]!, given, context));
    }
    results.push({ details: model.details, trials });
  }
  for (const model of models.values()) model.dispose?.();
  return results;
}
