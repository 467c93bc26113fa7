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
}

export function pairOf(document: Document, zero: Member, { overt, zeros }: Cluster): Pair {
  const members = [...overt, ...zeros];
  return {
    document,
    zero,
    members,
    preceding: closestBefore(members, zero),
    following: overt.find((member) => !precedes(member, zero)),
  };
}
