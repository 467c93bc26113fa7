import type { Entity, Mention } from "../../document/model.js";
import { compareSpans } from "../../document/text.js";
import { groupBy } from "../../support/collections.js";
import type { ReadContext } from "../format.js";

/** An overt mention or a zero's index, as a file marks it. */
export interface ChainMember {
  readonly chain: string;
  readonly line: number;
  readonly member: Mention | number;
}

/** A mention that is marked twice stays in the chain that appears first, as the scorer has it. */
export function entitiesOf(members: readonly ChainMember[], context: ReadContext): Entity[] {
  const seen = new Set<string | number>();
  const isNew = ({ member, line }: ChainMember): boolean => {
    const key =
      typeof member === "number" ? member : `${member.sentence}:${member.start}-${member.end}`;
    if (!seen.has(key)) return Boolean(seen.add(key));
    context.warn(`${context.file}:${line}: a duplicate mention was counted once`);
    return false;
  };
  return [...groupBy(members, ({ chain }) => chain)].flatMap(([id, chain]) => {
    const kept = chain.filter(isNew).map(({ member }) => member);
    const mentions = kept.filter((member) => typeof member !== "number").sort(compareSpans);
    const zeros = kept.filter((member) => typeof member === "number").sort((a, b) => a - b);
    return kept.length > 0 ? [{ id, mentions, zeros }] : [];
  });
}
