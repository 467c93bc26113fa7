import { groupBy } from "../../support/collections.js";
import { runsOf } from "../mentions.js";
import { type Block, nodesOf, type Row } from "./blocks.js";
import { BRACKET, idField, type NodeMention, splitLabel } from "./brackets.js";

const LABEL = /^(Entity|Bridge|SplitAnte)=/;

interface Piece {
  readonly start: number;
  readonly end: number;
  readonly opening: string;
  readonly label: string;
}

function editMisc(block: Block, edit: (attributes: string[], row: Row) => string[]): Block {
  const rows = block.rows.map((row) => {
    const attributes = row.misc === "_" ? [] : row.misc.split("|");
    return { ...row, misc: edit(attributes, row).join("|") || "_" };
  });
  return { comments: block.comments, rows };
}

/**
 * The brackets of one entity's mentions. Those of one entity can only nest, so a mention that
 * crosses an earlier one is written in adjoining parts, cut where the earlier one ends.
 */
function piecesOf(mentions: readonly NodeMention[]): Piece[] {
  const pieces: Piece[] = [];
  for (const { entity, nodes, head } of mentions.toSorted((a, b) => a.nodes[0]! - b.nodes[0]!)) {
    const runs = runsOf(nodes).flatMap(({ start, end }) => {
      const crossed = pieces.filter((p) => p.start < start && start + 1 < p.end && p.end < end);
      const cuts = [...new Set([start, end, ...crossed.map((p) => p.end)])].sort((a, b) => a - b);
      return cuts.slice(1).map((cut, index) => ({ start: cuts[index]!, end: cut }));
    });
    runs.forEach((run, index) => {
      const label = runs.length > 1 ? `${entity}[${index + 1}/${runs.length}]` : entity;
      const headIndex = Math.max(0, nodes.indexOf(head ?? -1)) + 1;
      pieces.push({ ...run, label, opening: `(${label}--${headIndex}` });
    });
  }
  return pieces;
}

/** The block with these mentions in place of whatever coreference labels it had. */
export function withMentions(block: Block, mentions: readonly NodeMention[]): Block {
  const pieces = [...groupBy(mentions, (mention) => mention.entity).values()]
    .flatMap(piecesOf)
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const values = new Map<Row, string>();
  const nodes = nodesOf(block);
  const long = pieces.filter(({ start, end }) => end - start > 1);
  const starting = groupBy(pieces, (piece) => piece.start);
  const ending = groupBy(long.reverse(), (piece) => piece.end - 1);
  nodes.forEach((row, node) => {
    const closings = (ending.get(node) ?? []).map(({ label }) => `${label})`).join("");
    const opened = starting.get(node) ?? [];
    const openings = opened.map((p) => p.opening + (p.end === node + 1 ? ")" : "")).join("");
    // One-word mentions go inside the others: before closing brackets, or else after opening ones.
    values.set(row, opened[0]?.end === node + 1 ? openings + closings : closings + openings);
  });
  return editMisc(block, (attributes, row) => [
    ...(values.get(row) ? [`Entity=${values.get(row)}`] : []),
    ...attributes.filter((attribute) => !LABEL.test(attribute)),
  ]);
}

/** The block with other entity ids, and every other field as it was. */
export function withIds(block: Block, fields: string, rename: (id: string) => string): Block {
  const renameBracket = (bracket: string): string =>
    bracket.replace(/[^()]+/, (body) => {
      const values = body.split("-");
      const at = bracket.startsWith("(") ? idField(fields) : 0;
      const [id] = splitLabel(values[at]!);
      return values.with(at, rename(id) + values[at]!.slice(id.length)).join("-");
    });
  const renameLink = (_: string, from: string, to: string): string =>
    `${rename(from)}<${rename(to)}`;
  return editMisc(block, (attributes) =>
    attributes.map((attribute) => {
      const [prefix, key] = LABEL.exec(attribute) ?? [];
      if (!prefix) return attribute;
      const value = attribute.slice(prefix.length);
      return key === "Entity"
        ? prefix + value.replace(BRACKET, renameBracket)
        : prefix + value.replace(/([^,<]+)<([^,:]+)/g, renameLink);
    }),
  );
}
