import type { Corpus } from "../corpora/corpus.js";
import type { Interval } from "../metrics/bootstrap.js";
import { ceilingOf, type Counts, type Scores, scoresOf } from "../metrics/resolution.js";
import { summarise } from "../records/predictions.js";
import { InputError } from "../support/errors.js";
import { warn } from "../support/progress.js";
import { documentsToResolve, planRun, type SystemOptions } from "./plan.js";
import { predict } from "./predict.js";
import { fitModel, splitsOf } from "./run.js";
import { fingerprint, loadModel, type SavedModel } from "./saved-model.js";

export interface EvaluateOptions extends Partial<SystemOptions> {
  /** A folder that `train` wrote. Give this or `system`; a system that learns is trained first. */
  readonly model?: string;
  /** Every document by default. */
  readonly split?: string;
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
}

function measures(counts: Counts & { interval: Interval }): Measures {
  const { hits, key, response, reachable, interval } = counts;
  const ceiling = ceilingOf(counts);
  return { ...scoresOf(counts), hits, key, response, reachable, ceiling, interval };
}

async function obtainModel(corpus: Corpus, options: EvaluateOptions): Promise<SavedModel> {
  const { model, system, layers, seed } = options;
  if (model !== undefined) {
    if ((system ?? layers ?? seed ?? options.options) === undefined)
      return loadModel(model, options);
    throw new InputError("a saved model has its own system, layers, seed and options: give none");
  }
  if (system === undefined) {
    throw new InputError(
      "name a system (--system nearest-subject) or a folder that `prodrop train` wrote (--model DIR)",
    );
  }
  const plan = await planRun(corpus, { ...options, system });
  const { resolver } = plan;
  const splits = resolver.learns ? splitsOf(corpus, resolver) : undefined;
  const trainedOn = new Set(splits?.get("train")!.map(fingerprint));
  return { resolver, model: await fitModel(plan, splits), trainedOn };
}

export async function evaluate(corpus: Corpus, options: EvaluateOptions): Promise<Evaluation> {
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
    const result = summarise(await predict(saved, documents, split, options));
    const genres = Object.entries(result.genres).map(([genre, own]) => [genre, measures(own)]);
    return {
      ...measures(result),
      corpus: corpus.name,
      split,
      system: saved.resolver.name,
      setting: saved.resolver.setting,
      demonstration: corpus.demonstration,
      genres: Object.fromEntries(genres),
    };
  } finally {
    saved.model.dispose?.();
  }
}
