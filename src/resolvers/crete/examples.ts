import { agrees } from "../../document/agreement.js";
import { entitiesOfZero, matchesMention } from "../../document/coreference.js";
import type { Document } from "../../document/model.js";
import type { Labelled } from "../../learning/feature-forest.js";
import type { Random } from "../../support/random.js";
import { closestBefore, type Cluster, initialClusters, openClusters } from "./clusters.js";
import { type Member, zeroMembers } from "./members.js";
import { type Pair, pairsOf } from "./pair.js";
import { salience } from "./salience.js";

export interface Sampling {
  readonly negatives: number;
  /** How many of the most salient wrong clusters are taken, before any is drawn. */
  readonly hardNegatives: number;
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
  { negatives, hardNegatives, mistakes }: Sampling,
  random: Random,
): Labelled<Pair>[] {
  const clusters = initialClusters(document);
  return zeroMembers(document).flatMap((zero, index) => {
    const mentions = entitiesOfZero(document, index).flatMap((entity) => entity.mentions);
    const isOwn = ({ overt }: Cluster): boolean =>
      overt.some((member) => mentions.some((it) => matchesMention(document, member, it)));
    const open = openClusters(document, clusters, index);
    const all = pairsOf(document, zero, open).map((item, at) => ({
      item,
      positive: isOwn(open[at]!),
    }));
    const wrong = all
      .filter(({ positive }) => !positive)
      .sort((a, b) => salience(b.item) - salience(a.item));
    const pairs = [
      ...all.filter(({ positive }) => positive),
      ...wrong.slice(0, hardNegatives),
      ...random.shuffled(wrong.slice(hardNegatives)).slice(0, negatives),
    ];
    const errs = random.next() < mistakes;
    const joined = errs
      ? likeliest(
          open.filter((it) => !isOwn(it)),
          zero,
        )
      : clusters.filter(isOwn);
    for (const cluster of joined) cluster.zeros.push(zero);
    return pairs;
  });
}
