import { clusterIndex } from "./clusters.js";
import { hitCounts, type MetricCounts } from "./fractions.js";

/** A mention after alignment: it has the same name on both sides. */
export interface AlignedMention {
  readonly name: string;
  readonly isZero: boolean;
}

export type AlignedClusters = readonly (readonly AlignedMention[])[];

export function namesOf(clusters: AlignedClusters): string[][] {
  return clusters.map((cluster) => cluster.map(({ name }) => name));
}

/**
 * The CorefUD scorer's zero score, over clusters whose mentions are in text order. A zero is right
 * when its response cluster holds any earlier mention of its gold cluster, another zero included.
 */
export function zeroCounts(key: AlignedClusters, response: AlignedClusters): MetricCounts {
  const responseCluster = clusterIndex(namesOf(response));
  const firsts = new Set(response.map((cluster) => cluster[0]!.name));
  const judged = new Set<string>();
  let [right, anaphors, answered] = [0, 0, 0];
  for (const cluster of key) {
    const earlierClusters = new Set<number | undefined>();
    cluster.forEach(({ name, isZero }, rank) => {
      const found = responseCluster.get(name);
      if (isZero && rank > 0) {
        anaphors++;
        judged.add(name);
        if (found !== undefined && !firsts.has(name)) {
          answered++;
          if (earlierClusters.has(found)) right++;
        }
      }
      earlierClusters.add(found);
    });
  }
  const spurious = response
    .flat()
    .filter(({ name, isZero }) => isZero && !firsts.has(name) && !judged.has(name));
  return hitCounts(right, anaphors, answered + spurious.length);
}
