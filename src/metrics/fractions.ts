import { ratio, type Scores } from "./resolution.js";

/** Recall is `keyHits / key` and precision `responseHits / response`. They sum over documents. */
export interface MetricCounts {
  readonly keyHits: number;
  readonly key: number;
  readonly responseHits: number;
  readonly response: number;
}

/** Counts for a metric whose recall and precision have one numerator. */
export function hitCounts(hits: number, key: number, response: number): MetricCounts {
  return { keyHits: hits, key, responseHits: hits, response };
}

export function totalMetricCounts(counts: readonly MetricCounts[]): MetricCounts {
  const total = { keyHits: 0, key: 0, responseHits: 0, response: 0 };
  for (const { keyHits, key, responseHits, response } of counts) {
    total.keyHits += keyHits;
    total.key += key;
    total.responseHits += responseHits;
    total.response += response;
  }
  return total;
}

/** The scores of several documents together: counts are summed first, and divided last. */
export function metricScores(counts: readonly MetricCounts[]): Scores {
  const { keyHits, key, responseHits, response } = totalMetricCounts(counts);
  const [precision, recall] = [ratio(responseHits, response), ratio(keyHits, key)];
  return { precision, recall, f1: ratio(2 * precision * recall, precision + recall) };
}
