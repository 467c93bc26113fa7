import type { Document } from "../../document/model.js";
import { closestBefore, type Cluster } from "./clusters.js";
import { type Member, precedes } from "./members.js";

/** A zero and a cluster as it stands when the zero's turn comes. */
export interface Pair {
  readonly document: Document;
  readonly zero: Member;
  readonly members: readonly Member[];
  readonly preceding?: Member;
  readonly following?: Member;
  /** All the zero's pairs, this one included. */
  readonly rivals: readonly Pair[];
}

/** One pair for each cluster, in their order. */
export function pairsOf(document: Document, zero: Member, clusters: readonly Cluster[]): Pair[] {
  const rivals: Pair[] = [];
  for (const { overt, zeros } of clusters) {
    const members = [...overt, ...zeros];
    const preceding = closestBefore(members, zero);
    const following = overt.find((member) => !precedes(member, zero));
    rivals.push({ document, zero, members, preceding, following, rivals });
  }
  return rivals;
}
