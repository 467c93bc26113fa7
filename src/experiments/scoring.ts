/** A model's predictions on held-out splits, as a run with its record. */
import type { Document } from "../document/model.js";
import { type Prediction, summarise } from "../records/predictions.js";
import { describeRun, type RunIdentity } from "../records/provenance.js";
import type { RunRecord } from "../records/record.js";
import type { Run } from "../records/store.js";
import type { Model, Resolver } from "../resolvers/resolver.js";
import { groupBy } from "../support/collections.js";

export interface Subject {
  readonly identity: RunIdentity;
  readonly resolver: Resolver;
  readonly model: Model;
  predict(documents: readonly Document[], split: string): Promise<Prediction[]>;
}

export async function timed<T>(work: () => Promise<T>): Promise<[result: T, seconds: number]> {
  const started = performance.now();
  const result = await work();
  return [result, Math.round(performance.now() - started) / 1000];
}

/** Scores every split but `train`. */
export async function scoreSplits(
  { identity, resolver, model, predict }: Subject,
  splits: ReadonlyMap<string, readonly Document[]>,
  timings: RunRecord["timings"] = {},
): Promise<Run> {
  const [predictions, seconds] = await timed(async () => {
    const bySplit: Prediction[][] = [];
    for (const [split, own] of splits) {
      if (split !== "train") bySplit.push(await predict(own, split));
    }
    return bySplit.flat();
  });
  const results = [...groupBy(predictions, ({ split }) => split)].map(
    ([split, own]) => [split, summarise(own)] as const,
  );
  const record = {
    ...describeRun(identity, model.backend ?? "none"),
    timings: { ...timings, predict: seconds },
    training: model.training ?? null,
    scoreKind: resolver.scoreKind,
    splits: Object.fromEntries(results),
    details: model.details ?? {},
  };
  return { record, predictions };
}
