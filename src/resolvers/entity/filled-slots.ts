/**
 * Predicates whose subject or object is spoken, as extra training. They outnumber the
 * zeros, and they teach the same thing: which phrase a predicate takes. They have no pair features.
 */
import { ZERO_ROLES } from "../../detectors/learned/tags.js";
import type { Constituent, Document, Phrase, Zero } from "../../document/model.js";
import { isSubject } from "../../document/relations.js";
import type { Reading } from "../../document/reading.js";
import { memoize } from "../../support/collections.js";
import { type Member, membersOf, zeroMember } from "./members.js";

export interface FilledSlot {
  /** A zero at the predicate, as if the argument had been dropped. */
  readonly slot: Member;
  readonly argument: Member;
}

function verbInTree(node: Constituent | undefined, phrase: Phrase): number | undefined {
  const inner = node?.children.find(({ start, end }) => start <= phrase.start && phrase.end <= end);
  if (!inner) return undefined;
  const isPhrase =
    inner.category === "nominal" && inner.end - inner.start === phrase.end - phrase.start;
  if (!isPhrase) return verbInTree(inner, phrase);
  return node!.children.find(({ category }) => category === "verbal")?.start;
}

function governorOf({ sentences }: Document, phrase: Phrase): number | undefined {
  const { tree, tokens } = sentences[phrase.sentence]!;
  return tree ? verbInTree(tree, phrase) : tokens[phrase.head]!.dependency?.head;
}

/** Only arguments before their predicate count, since only there could an antecedent stand. */
export const filledSlotsOf: (reading: Reading) => readonly FilledSlot[] = memoize(
  (reading: Reading) => {
    const members = membersOf(reading);
    return members.flatMap((argument): FilledSlot[] => {
      const { phrase, sentence } = argument;
      const role = isSubject(argument) ? "subject" : ZERO_ROLES.find((it) => it === argument.role);
      const verb = phrase && role && governorOf(reading.document, phrase);
      if (verb === undefined || verb < phrase!.end) return [];
      const zero: Zero = {
        sentence,
        position: verb,
        predicate: verb,
        marking: "verb",
        role: role!,
      };
      let index = argument.index;
      const isBefore = (it?: Member): boolean =>
        it?.sentence === sentence && (it.phrase?.end ?? it.zero!.position) <= verb;
      while (isBefore(members[index])) index++;
      return [{ slot: zeroMember(reading, zero, index), argument }];
    });
  },
);
