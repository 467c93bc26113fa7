import { agrees } from "../../document/agreement.js";
import { entitiesOfZero, matchesMention } from "../../document/coreference.js";
import type { Document } from "../../document/model.js";
import type { Labelled } from "../../learning/feature-forest.js";
import type { Random } from "../../support/random.js";
import { closestBefore, type Cluster, initialClusters, openClusters } from "./clusters.js";
import { type Member, zeroMembers } from "./members.js";
import { type Pair, pairOf } from "./pair.js";

export interface Sampling {
  readonly negatives: number;
  /** The share of zeros that go to a likely wrong cluster, as some will at test time. */
  readonly mistakes: number;
}

/** The cluster with the closest earlier subject that agrees with a zero. */
function likeliest(clusters: readonly Cluster[], zero: Member): Cluster[] {
  const subjects = clusters
    .flatMap(({ overt, zeros }) => [...overt, ...zeros])
    .filter(({ role, agreement }) => role === "subject" && agrees(agreement, zero.agreement));
  const closest = closestBefore(subjects, zero);
  return clusters.filter(({ overt, zeros }) => [...overt, ...zeros].some((it) => it === closest));
}

/**
 * Section 4.4: each zero with its own cluster, and with up to `negatives` others drawn at random.
 * A cluster holds the earlier zeros that belong to it.
 */
export function trainingPairs(
  document: Document,
  { negatives, mistakes }: Sampling,
  random: Random,
): Labelled<Pair>[] {
  const clusters = initialClusters(document);
  return zeroMembers(document).flatMap((zero, index) => {
    const mentions = entitiesOfZero(document, index).flatMap((entity) => entity.mentions);
    const isOwn = ({ overt }: Cluster): boolean =>
      overt.some((member) => mentions.some((it) => matchesMention(document, member, it)));
    const open = openClusters(document, clusters, index);
    const wrong = open.filter((cluster) => !isOwn(cluster));
    const others = random.shuffled(wrong).slice(0, negatives);
    const pairs = [...open.filter(isOwn), ...others].map((cluster) => ({
      item: pairOf(document, zero, cluster),
      positive: isOwn(cluster),
    }));
    const joined = random.next() < mistakes ? likeliest(wrong, zero) : clusters.filter(isOwn);
    for (const cluster of joined) cluster.zeros.push(zero);
    return pairs;
  });
}
