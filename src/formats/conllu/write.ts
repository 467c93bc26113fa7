import type { Document } from "../../document/model.js";
import { InputError } from "../../support/errors.js";
import { type Block, commentValue, newDocumentId, nodesOf, printBlock } from "./blocks.js";
import { type NodeMention, readBrackets, STANDARD_FIELDS } from "./brackets.js";
import { comment } from "./compose.js";
import { withIds, withMentions } from "./labels.js";
import { type Layout, layoutOf } from "./layout.js";

/** Each entity id written so far, with the file whose unchanged lines hold it, if any. */
type TakenIds = Map<string, string | undefined>;

/** In CorefUD one id is one entity throughout a file, so an id that is taken gets a prefix. */
function chooseIds(layout: Layout, number: number, taken: TakenIds): Map<string, string> {
  const file = layout.unchanged?.file;
  const ids = new Map<string, string>();
  for (const { entity } of layout.mentions.flat()) {
    if (ids.has(entity)) continue;
    let id = file === undefined ? entity.replace(/[^\p{L}\p{N}_.+/]/gu, "_") || "e" : entity;
    while (taken.has(id) && (file === undefined || taken.get(id) !== file || id !== entity)) {
      id = `d${number}.${id}`;
    }
    taken.set(id, file);
    ids.set(entity, id);
  }
  return ids;
}

/** Brackets cannot tell some interleaved mentions of one entity apart. */
function readsBack(block: Block, mentions: readonly NodeMention[]): boolean {
  const describe = (all: readonly NodeMention[]): string =>
    String(all.map(({ entity, nodes }) => `${entity}:${nodes.join(" ")}`).sort());
  try {
    return describe(readBrackets(nodesOf(block), STANDARD_FIELDS, "")) === describe(mentions);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function labelledBlocks(document: Document, layout: Layout, ids: Map<string, string>): Block[] {
  const rename = (id: string): string => ids.get(id) ?? id;
  if (layout.unchanged) {
    const { fields = STANDARD_FIELDS } = layout.unchanged;
    const renamed = [...ids].some(([before, after]) => before !== after);
    return layout.blocks.map((block) => (renamed ? withIds(block, fields, rename) : block));
  }
  return layout.blocks.flatMap((block, index) => {
    const refuse = (cause: string): InputError =>
      new InputError(`${document.id}, sentence ${index + 1}: CorefUD cannot express ${cause}`);
    if (!layout.original && !block.rows.some((row) => row.kind === "word")) {
      if (block.rows.length > 0) throw refuse("a zero in a sentence without words");
      return [];
    }
    const mentions = layout.mentions[index]!.map((m) => ({ ...m, entity: rename(m.entity) }));
    const labelled = withMentions(block, mentions);
    if (!readsBack(labelled, mentions)) throw refuse("interleaved mentions of one entity");
    const comments = labelled.comments.filter((line) => !/^#\s*global\.Entity\b/.test(line));
    return [{ comments, rows: labelled.rows }];
  });
}

/** The comments that open a document. An unchanged one gets only those it cannot do without. */
function openingComments(
  document: Document,
  { original, unchanged }: Layout,
  first: Block,
  before: { documents: number; fields?: string },
): string[] {
  const comments = [...first.comments];
  if (!original) {
    comments.unshift(comment("meta::genre", document.genre));
    if (document.language !== "und") comments.unshift(comment("meta::language", document.language));
  }
  if (newDocumentId(first) === undefined && (!unchanged || before.documents > 0)) {
    comments.unshift(comment("newdoc id", document.id));
  }
  const fields = unchanged ? unchanged.fields : STANDARD_FIELDS;
  const declared =
    unchanged && (before.fields === fields || unchanged.text.includes("global.Entity"));
  if (fields !== undefined && !declared) {
    const newdoc = comments.findIndex((line) => /^#\s*newdoc\b/.test(line));
    comments.splice(newdoc + 1, 0, comment("global.Entity", fields));
  }
  return comments;
}

/** Writes documents of any format as one CorefUD file. */
export function writeConllu(documents: readonly Document[]): string {
  const taken: TakenIds = new Map();
  const written: string[] = [];
  let fields: string | undefined;
  for (const document of documents) {
    const layout = layoutOf(document);
    const blocks = labelledBlocks(document, layout, chooseIds(layout, written.length + 1, taken));
    const first = blocks[0];
    if (!first) throw new InputError(`${document.id}: CorefUD cannot express an empty document`);
    const before = { documents: written.length, fields };
    blocks[0] = { comments: openingComments(document, layout, first, before), rows: first.rows };
    for (const block of blocks) fields = commentValue(block, "global.Entity") ?? fields;
    written.push(blocks.map(printBlock).join(""));
  }
  return written.join("");
}
