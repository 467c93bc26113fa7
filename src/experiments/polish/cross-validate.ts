/** The experiment of Kaczmarek and Marcińczuk (2017), section 5: six settings, ten folds. */
import { mkdir } from "node:fs/promises";
import type { Corpus } from "../../corpora/corpus.js";
import type { Detector } from "../../detectors/detector.js";
import { minos } from "../../detectors/minos/minos.js";
import type { Document } from "../../document/model.js";
import { type MetricCounts, totalMetricCounts } from "../../metrics/fractions.js";
import { summarise } from "../../records/predictions.js";
import { describeRun } from "../../records/provenance.js";
import type { RunConfiguration } from "../../records/record.js";
import { type Run, USER_RUNS_FOLDER, writeRun } from "../../records/store.js";
import { STAND_IN } from "../../resolvers/stand-ins/clusterer.js";
import { chooseResolver } from "../../resolvers/systems.js";
import { groupBy, sum } from "../../support/collections.js";
import { InputError, unknownName } from "../../support/errors.js";
import { startTask, warn } from "../../support/progress.js";
import { documentsToResolve, planRun, type SystemOptions } from "../plan.js";
import { type CrossValidationDetails, type ForestDetails, forestDetails } from "./details.js";
import { type Entry, entriesOf, type FoldResult, runFold } from "./fold.js";
import { balancedFolds, linkCount } from "./folds.js";
import { linkTypes } from "./link-types.js";
import { POLISH_SETTINGS, type PolishSetting } from "./settings.js";
import { metricsOf, predictionsOf } from "./trial.js";

export interface CrossValidationOptions extends Partial<Omit<SystemOptions, "layers" | "encoder">> {
  /** 10 by default. */
  readonly folds?: number;
  /** Names such as `gold-clusters`. By default, all that the corpus allows. */
  readonly settings?: readonly string[];
  /** The folder of runs. `runs` by default. */
  readonly out?: string;
}

const FOLDS = 10;

function chooseSettings(
  { name, documents }: Corpus,
  detector: Detector,
  options: CrossValidationOptions,
): readonly PolishSetting[] {
  const names = POLISH_SETTINGS.map((setting) => setting.name);
  const { settings: wanted = names } = options;
  const unknown = wanted.length === 0 ? "none" : wanted.find((each) => !names.includes(each));
  if (unknown !== undefined) throw unknownName("setting", unknown, names);
  const chosen = POLISH_SETTINGS.filter((setting) => wanted.includes(setting.name));
  const possible = chosen.filter(({ zeros }) => zeros === "gold");
  const refused = documents.find((document) => !detector.accepts(document));
  if (!refused || possible.length === chosen.length) return chosen;
  const cause = `Minos needs Polish with NKJP tags, and ${refused.id} of ${name} is not that`;
  if (options.settings) throw new InputError(cause);
  warn(options, `only the settings with gold zeros are run: ${cause}`);
  return possible;
}

function configOf(
  { setting, resolver }: Entry,
  { folds, seed, detector }: { folds: number; seed: number; detector: Detector },
): RunConfiguration {
  const onStandIn = setting.clusters !== "gold";
  return {
    system: resolver.name,
    systemVersion: resolver.version,
    setting: setting.name,
    layers: null,
    seed: resolver.learns || onStandIn ? seed : null,
    options: {
      ...resolver.options,
      folds,
      ...(onStandIn && { clusterer: STAND_IN }),
      ...(setting.zeros === "minos" && { minos: detector.version }),
    },
    changed: [...resolver.changed, ...(folds === FOLDS ? [] : ["folds"])],
  };
}

/** The folds' forests, with each importance averaged. */
function meanForest(id: string, results: readonly FoldResult[]): ForestDetails | undefined {
  const forests = results.flatMap(({ details = {} }) => forestDetails({ id, details }) ?? []);
  if (forests.length === 0) return undefined;
  const byFeature = groupBy(
    forests.flatMap(({ importances }) => importances),
    ({ feature }) => feature,
  );
  const importances = [...byFeature].map(([feature, own]) => {
    const mean = sum(own.map(({ importance }) => importance)) / forests.length;
    return { feature, importance: Number(mean.toPrecision(4)) };
  });
  importances.sort((a, b) => b.importance - a.importance);
  return { roles: forests[0]!.roles, importances };
}

function detailsOf(
  folds: readonly Document[][],
  results: readonly FoldResult[],
): CrossValidationDetails {
  const metrics = results.flatMap(({ trials }) => trials.map(metricsOf));
  const total = (name: keyof (typeof metrics)[number]): MetricCounts =>
    totalMetricCounts(metrics.map((each) => each[name]));
  return {
    metrics: {
      muc: total("muc"),
      bcub: total("bcub"),
      ceafe: total("ceafe"),
      parent: total("parent"),
    },
    links: linkTypes(folds.flat()),
    folds: folds.map((fold) => ({
      documents: fold.length,
      links: sum(fold.map(linkCount)),
      zeros: sum(fold.map(({ zeros }) => zeros.length)),
    })),
  };
}

/**
 * Cross-validates a system, `crete` by default, beside the paper's baselines and `first-name`, on
 * all of a corpus's documents. It writes and returns one run for each system in each setting.
 */
export async function crossValidate(
  corpus: Corpus,
  options: CrossValidationOptions = {},
): Promise<Run[]> {
  const { system = "crete", folds: count = FOLDS, out = USER_RUNS_FOLDER } = options;
  const chosen = chooseResolver({ system, options: options.options });
  if (chosen.layers !== undefined) {
    throw new InputError(`${chosen.name} reads BERT and needs a dev split: use \`prodrop train\``);
  }
  const documents = documentsToResolve(corpus);
  const { resolver, context } = await planRun(corpus, { ...options, system });
  const folds = balancedFolds(documents, count, context.seed);
  const detector = minos();
  const entries = entriesOf(resolver, chooseSettings(corpus, detector, options));
  // A folder that cannot be made should fail now, not after the last fold.
  await mkdir(out, { recursive: true });

  const started = performance.now();
  const step = startTask("cross-validating", count, "folds", options);
  const byFold: FoldResult[][] = [];
  for (const heldOut of folds) {
    const training = folds.filter((fold) => fold !== heldOut).flat();
    const quiet = { ...context, onProgress: undefined };
    byFold.push(await runFold(entries, { training, heldOut }, detector, quiet));
    await step();
  }
  const seconds = Math.round(performance.now() - started) / 1000;

  const runs = entries.map((entry, index): Run => {
    const results = byFold.map((fold) => fold[index]!);
    // In the corpus's order, so that a rule's bootstrap interval does not depend on the folds.
    const trials = groupBy(
      results.flatMap((result) => result.trials),
      ({ labelled }) => labelled,
    );
    const predictions = documents.flatMap((document) =>
      trials.get(document)!.flatMap(predictionsOf),
    );
    const config = configOf(entry, { folds: count, seed: context.seed, detector });
    const forest = meanForest(config.system, results);
    const record = {
      ...describeRun({ config, corpus, encoder: null }, forest ? "forest" : "none"),
      timings: { "all systems and settings": seconds },
      training: null,
      scoreKind: entry.resolver.scoreKind,
      splits: { all: summarise(predictions) },
      details: { ...detailsOf(folds, results), ...forest },
    };
    return { record, predictions };
  });
  for (const run of runs) await writeRun(out, run);
  return runs;
}
