/** Baselines for the setting `gold-clusters`. As in Crete, zeros join clusters in text order. */
import { agrees } from "../../document/agreement.js";
import { sum } from "../../support/collections.js";
import { unknownName } from "../../support/errors.js";
import { assignZeros, resolveInOrder } from "../crete/assignment.js";
import { closestBefore } from "../crete/clusters.js";
import { tokensBetween } from "../crete/distances.js";
import type { Member } from "../crete/members.js";
import type { Pair } from "../crete/pair.js";
import type { Model, Resolver } from "../resolver.js";

/** Above 0 for a cluster that the rule would take, and the higher the better. */
type Rule = (pair: Pair) => number;

function agreeingMentions({ members, zero }: Pair): Member[] {
  return members.filter(
    ({ kind, agreement }) => kind !== "zero" && agrees(agreement, zero.agreement),
  );
}

const RULES = {
  /** Table 3's baseline. */
  "no-zero-links": () => 0,

  /** Stands in for Ikar's zero baseline: the closest preceding mention that agrees with the verb. */
  "naive-zero": (pair) => {
    const closest = closestBefore(agreeingMentions(pair), pair.zero);
    return closest ? 1 / (1 + tokensBetween(pair.document, closest, pair.zero)) : 0;
  },

  /** Each agreeing mention counts 1, or 2 as a subject, halved for every sentence away. */
  "salient-cluster": (pair) => {
    const weight = ({ role, sentence }: Member): number =>
      (role === "subject" ? 2 : 1) / 2 ** Math.abs(sentence - pair.zero.sentence);
    return pair.preceding ? sum(agreeingMentions(pair).map(weight)) : 0;
  },
} satisfies Record<string, Rule>;

export type ClusterRuleName = keyof typeof RULES;

export function clusterRule(name: ClusterRuleName): Resolver {
  if (!Object.hasOwn(RULES, name)) throw unknownName("rule", name, Object.keys(RULES));
  const ranking = { score: RULES[name], threshold: 0 };
  const model: Model = {
    resolve: (problems, work) => resolveInOrder(problems, (it) => assignZeros(it, ranking), work),
  };
  return {
    name,
    version: "1",
    setting: "gold-clusters",
    scoreKind: "rank",
    learns: false,
    options: {},
    changed: [],
    train: async () => model,
    load: async () => model,
  };
}
