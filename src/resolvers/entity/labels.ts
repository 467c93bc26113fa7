/** Which links are right, by a labelled reading's entities. Only training and calibration ask. */
import { entitiesOfZero, isAnaphoric, matchesMention } from "../../document/coreference.js";
import type { Entity, Zero } from "../../document/model.js";
import type { Reading } from "../../document/reading.js";
import { groupBy, memoize } from "../../support/collections.js";
import { type Member, membersOf } from "./members.js";

export interface Labels {
  corefer(a: Member, b: Member): boolean;
  /** Whether its entity has an earlier overt mention. */
  isAnaphoric(member: Member): boolean;
}

export const labelsOf: (reading: Reading) => Labels = memoize((reading: Reading): Labels => {
  const { document } = reading;
  const zeroIndex = new Map<Zero, number>(document.zeros.map((zero, index) => [zero, index]));
  const mentions = groupBy(
    document.entities.flatMap((entity) => entity.mentions.map((mention) => ({ mention, entity }))),
    ({ mention }) => mention.sentence,
  );
  const entities = membersOf(reading).map(({ phrase, zero, sentence }): readonly Entity[] => {
    if (zero) return entitiesOfZero(document, zeroIndex.get(zero)!);
    return (mentions.get(sentence) ?? [])
      .filter(({ mention }) => matchesMention(document, phrase!, mention))
      .map(({ entity }) => entity);
  });
  const anaphoric = membersOf(reading).map(({ phrase, zero, index }) => {
    if (zero) return isAnaphoric(document, zeroIndex.get(zero)!);
    return entities[index]!.some(({ mentions: [first] }) =>
      first!.sentence === phrase!.sentence
        ? first!.end <= phrase!.start
        : first!.sentence < phrase!.sentence,
    );
  });
  return {
    corefer: (a, b) => entities[a.index]!.some((entity) => entities[b.index]!.includes(entity)),
    isAnaphoric: ({ index }) => anaphoric[index]!,
  };
});

/** A link to a zero is right only where following it ends rightly: in a mention, or in none. */
export function isRightLink(labels: Labels, anaphor: Member, antecedent: Member): boolean {
  const anaphoric = labels.isAnaphoric(anaphor);
  if (antecedent === anaphor) return !anaphoric;
  if (!labels.corefer(anaphor, antecedent)) return false;
  return antecedent.zero ? labels.isAnaphoric(antecedent) === anaphoric : anaphoric;
}
