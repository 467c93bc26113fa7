import type { Document } from "../../document/model.js";
import type { ReadContext, Reader } from "../format.js";
import { type Block, commentValue, newDocumentId, parseBlocks } from "./blocks.js";
import { STANDARD_FIELDS } from "./brackets.js";
import { DocumentDraft } from "./draft.js";
import { inferLanguage } from "./language.js";
import type { FeatureCache } from "./sentence.js";
import { type ConlluSource, FORMAT } from "./source.js";

/** Also true when tabs have become spaces, so that the reader can name that cause. */
export function looksLikeConllu(text: string): boolean {
  const row = /^[^#\s].*/m.exec(text)?.[0] ?? "";
  if (!/^(1|0\.1|1-\d+)[\t ]/.test(row)) return false;
  return row.trim().split(/\s+/).length >= 10 || /^# *(sent_id|newdoc|text)\b/m.test(text);
}

interface Section {
  readonly first: Block;
  readonly draft: DocumentDraft;
  readonly start: number;
  end: number;
  fields?: string;
}

/** Reads every sentence, and starts a section at each `newdoc`. */
function readSections(text: string, context: ReadContext): Section[] {
  const sections: Section[] = [];
  const features: FeatureCache = new Map();
  for (const block of parseBlocks(text, context.file)) {
    let section = sections.at(-1);
    if (block.rows.length > 0) {
      const fields = commentValue(block, "global.Entity") ?? section?.fields;
      if (!section || newDocumentId(block) !== undefined) {
        const first = { comments: block.comments, rows: [] };
        const start = section?.end ?? 0;
        section = { first, draft: new DocumentDraft(context, features), start, end: start };
        sections.push(section);
      }
      section.fields = fields;
      section.draft.add(block, fields ?? STANDARD_FIELDS);
    }
    if (section) section.end = block.end;
  }
  return sections;
}

/** Reads CoNLL-U, with CorefUD's entities where it has them. */
export const readConllu: Reader = (text, context) => {
  const { file } = context;
  const sections = readSections(text, context);
  const sample = sections.flatMap(({ draft }) => draft.sentences);
  const language = context.language ?? inferLanguage(file, sample);
  return sections.map(({ first, draft, start, end, fields }, index): Document => {
    const read = { sentences: draft.sentences, zeros: draft.zeros, entities: draft.entities() };
    const data: ConlluSource = { file, text: text.slice(start, end), fields, read };
    const parsed = read.sentences.some(({ tokens }) => tokens.some((token) => token.dependency));
    return {
      id: newDocumentId(first) || (index === 0 ? context.id : `${context.id}-${index + 1}`),
      language: commentValue(first, "meta::language") || language,
      genre: commentValue(first, "meta::genre") || context.genre,
      syntax: parsed ? "dependencies" : "tags",
      ...read,
      source: { format: FORMAT, data },
    };
  });
};
