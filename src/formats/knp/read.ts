import type { Document } from "../../document/model.js";
import { groupBy } from "../../support/collections.js";
import type { Reader } from "../format.js";
import { linesOf } from "../lines.js";
import { type Block, OPENING, parseBlocks } from "./blocks.js";
import { readCoreference } from "./coreference.js";
import { coresOf, sentenceOf } from "./sentence.js";

export function looksLikeKnp(text: string): boolean {
  for (const line of linesOf(text)) {
    if (OPENING.test(line.text)) return true;
    if (line.text !== "" && !line.text.startsWith("#")) break;
  }
  return false;
}

/** A sentence's id without its number, and without that of a parenthesis within it. */
function documentId({ id }: Block): string {
  return /^(.+?)(?:-\d{1,3}){1,2}$/.exec(id)?.[1] ?? "";
}

/** Reads the KNP format. A file holds one document, or several that were joined end to end. */
export const readKnp: Reader = (text, context) => {
  const groups = groupBy(parseBlocks(text, context.file), documentId);
  return [...groups].map(([id, blocks]): Document => {
    const cores = blocks.map(coresOf);
    return {
      id: (groups.size > 1 && id) || context.id,
      language: context.language ?? "ja",
      genre: context.genre,
      syntax: "phrases",
      sentences: blocks.map((block, index) => sentenceOf(block, cores[index]!)),
      ...readCoreference(blocks, cores, context),
    };
  });
};
