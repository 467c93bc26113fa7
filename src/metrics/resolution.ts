/** The first paper's counts (section 4.2), from which precision, recall and F follow. */
export interface Counts {
  /** Anaphoric zeros linked to an earlier overt mention of their entity. */
  readonly hits: number;
  /** Anaphoric zeros, also those with no right candidate. */
  readonly key: number;
  /** Zeros that the system answered. */
  readonly response: number;
  /** Anaphoric zeros with a right candidate. */
  readonly reachable: number;
}

export interface Scores {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export const NO_COUNTS: Counts = { hits: 0, key: 0, response: 0, reachable: 0 };

export function totalCounts(counts: readonly Counts[]): Counts {
  // In place, since the bootstrap calls this for every resample.
  const total = { ...NO_COUNTS };
  for (const each of counts) {
    total.hits += each.hits;
    total.key += each.key;
    total.response += each.response;
    total.reachable += each.reachable;
  }
  return total;
}

/** A fraction that is 0 when there is nothing to divide by, as in the official scorers. */
export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

export function scoresOf({ hits, key, response }: Omit<Counts, "reachable">): Scores {
  return {
    precision: ratio(hits, response),
    recall: ratio(hits, key),
    f1: ratio(2 * hits, key + response),
  };
}

/** The best recall that the candidates allow. */
export function ceilingOf({ reachable, key }: Counts): number {
  return ratio(reachable, key);
}
