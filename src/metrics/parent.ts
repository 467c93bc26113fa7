import { clusterIndex, type Clusters } from "./clusters.js";
import { hitCounts, type MetricCounts } from "./fractions.js";

/** Names define an entity, zeros refer to one, and PARENT ignores all other mentions. */
export type ParentRole = "defining" | "referring" | "ignored";

/**
 * PARENT (Kaczmarek and Marcińczuk 2015) for one document: a cluster links each of its referring
 * mentions to each gold entity that is named in it. A name that the key lacks is its own entity.
 */
export function parentCounts(
  key: Clusters,
  response: Clusters,
  roleOf: (mention: string) => ParentRole,
): MetricCounts {
  const goldEntities = clusterIndex(key);
  const linksOf = (clusters: Clusters): Set<string> => {
    const links = new Set<string>();
    for (const cluster of clusters) {
      const names = cluster.filter((mention) => roleOf(mention) === "defining");
      const entities = new Set(names.map((name) => goldEntities.get(name) ?? name));
      for (const mention of cluster) {
        if (roleOf(mention) !== "referring") continue;
        for (const entity of entities) links.add(JSON.stringify([mention, entity]));
      }
    }
    return links;
  };
  const [keyLinks, responseLinks] = [linksOf(key), linksOf(response)];
  const hits = [...responseLinks].filter((link) => keyLinks.has(link)).length;
  return hitCounts(hits, keyLinks.size, responseLinks.size);
}
