import { agrees } from "../../document/agreement.js";
import { memoize, sum } from "../../support/collections.js";
import type { Member } from "./members.js";
import type { Pair } from "./pair.js";

/** Each overt mention that agrees with the verb counts 1, or 2 as a subject, halved for every sentence away. */
export const salience: (pair: Pair) => number = memoize(({ members, zero, preceding }: Pair) => {
  const weight = ({ kind, role, sentence, agreement }: Member): number =>
    kind === "zero" || !agrees(agreement, zero.agreement)
      ? 0
      : (role === "subject" ? 2 : 1) / 2 ** Math.abs(sentence - zero.sentence);
  return preceding ? sum(members.map(weight)) : 0;
});
