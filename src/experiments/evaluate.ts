import type { Corpus } from "../corpora/corpus.js";
import type { Interval } from "../metrics/bootstrap.js";
import { ceilingOf, type Counts, type Scores, scoresOf } from "../metrics/resolution.js";
import { countDetections, type Prediction, summarise } from "../records/predictions.js";
import { describeRun } from "../records/provenance.js";
import { writeRun } from "../records/store.js";
import { transferIdentity } from "../records/transfer.js";
import { InputError } from "../support/errors.js";
import { warn } from "../support/progress.js";
import { documentsToResolve, planRun, type SystemOptions } from "./plan.js";
import { fitModel, splitsOf } from "./run.js";
import { fingerprint, loadModel, type SavedModel, SHIPPED_MODEL } from "./saved-model.js";
import { checkSetting, type Examination, examine } from "./settings.js";
import { heldOutSplits } from "./transfer.js";

export interface EvaluateOptions extends Partial<SystemOptions> {
  /**
   * A folder that `train` wrote. Give this or `system`; a system that learns is trained first.
   * With neither, the shipped model is scored.
   */
  readonly model?: string;
  /** Every document by default. */
  readonly split?: string;
  /** `gold-azp`, `gold-zeros`, `gold-clusters` or `text`. By default the system's own. */
  readonly setting?: string;
  /** A folder of runs, to which a record of the corpus's dev and test splits is written. */
  readonly out?: string;
}

export interface Measures extends Scores, Counts {
  /** The share of anaphoric zeros that have a right candidate. */
  readonly ceiling: number;
  /** The 95% bootstrap interval of F over documents. */
  readonly interval: Interval;
}

export interface Evaluation extends Measures {
  readonly corpus: string;
  readonly split: string;
  readonly system: string;
  readonly setting: string;
  /** True on the embedded sample, whose scores mean little. */
  readonly demonstration: boolean;
  readonly genres: Readonly<Record<string, Measures>>;
  /** In the `text` setting: how well zeros were found, anaphoric or not. */
  readonly detection?: Scores & Counts;
}

function measures(counts: Counts & { interval: Interval }): Measures {
  const { hits, key, response, reachable, interval } = counts;
  const ceiling = ceilingOf(counts);
  return { ...scoresOf(counts), hits, key, response, reachable, ceiling, interval };
}

async function obtainModel(corpus: Corpus, options: EvaluateOptions): Promise<SavedModel> {
  const { model, system, layers, seed } = options;
  if (model !== undefined || system === undefined) {
    if ((system ?? layers ?? seed ?? options.options) === undefined) {
      return loadModel(model ?? SHIPPED_MODEL, options);
    }
    throw new InputError("a saved model has its own system, layers, seed and options: give none");
  }
  const plan = await planRun(corpus, { ...options, system });
  const { resolver } = plan;
  const splits = resolver.learns ? splitsOf(corpus, resolver) : undefined;
  const trainedOn = new Set(splits?.get("train")!.map(fingerprint));
  return { resolver, model: await fitModel(plan, splits), run: plan.identity, trainedOn };
}

async function record(
  corpus: Corpus,
  { resolver, model, run }: SavedModel,
  { setting, detectors, predict }: Examination,
  folder: string,
): Promise<void> {
  const isForeign = resolver.learns && run.corpus.checksum !== corpus.checksum;
  const { config, encoder } = isForeign ? transferIdentity(run, corpus) : run;
  const options = { ...config.options, ...(detectors && { detectors }) };
  const identity = { config: { ...config, setting, options }, corpus, encoder };
  const started = performance.now();
  const bySplit = new Map<string, Prediction[]>();
  for (const [split, own] of heldOutSplits(corpus)) bySplit.set(split, await predict(own, split));
  await writeRun(folder, {
    record: {
      ...describeRun(identity, model.backend ?? "none"),
      timings: { predict: Math.round(performance.now() - started) / 1000 },
      training: model.training ?? null,
      scoreKind: resolver.scoreKind,
      splits: Object.fromEntries([...bySplit].map(([split, own]) => [split, summarise(own)])),
      details: model.details ?? {},
    },
    predictions: [...bySplit.values()].flat(),
  });
}

export async function evaluate(corpus: Corpus, options: EvaluateOptions = {}): Promise<Evaluation> {
  checkSetting(options.setting);
  const documents = documentsToResolve(corpus, options.split);
  const { split = "all" } = options;
  const saved = await obtainModel(corpus, options);
  try {
    const seen = documents.filter((document) => saved.trainedOn.has(fingerprint(document))).length;
    if (seen > 0) {
      const advice = "so the score is too high. Name a held-out split, such as --split test.";
      warn(
        options,
        `the model was trained on ${seen} of these ${documents.length} documents, ${advice}`,
      );
    }
    const examination = await examine(saved, options);
    const { setting } = examination;
    const predictions = await examination.predict(documents, split);
    if (options.out !== undefined) await record(corpus, saved, examination, options.out);
    const [result, found] = [summarise(predictions), countDetections(predictions)];
    const genres = Object.entries(result.genres).map(([genre, own]) => [genre, measures(own)]);
    return {
      ...measures(result),
      corpus: corpus.name,
      split,
      system: saved.resolver.name,
      setting,
      demonstration: corpus.demonstration,
      genres: Object.fromEntries(genres),
      ...(setting === "text" && { detection: { ...scoresOf(found), ...found } }),
    };
  } finally {
    saved.model.dispose?.();
  }
}
