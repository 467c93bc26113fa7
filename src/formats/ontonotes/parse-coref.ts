/** OntoNotes' `.parse` file of trees, with the `.coref` file that has a line for each. */
import type { Document } from "../../document/model.js";
import { errorAt } from "../../support/errors.js";
import type { ReadContext } from "../format.js";
import { isSpeakerMark, leavesOf, parseTrees, type PennNode } from "./brackets.js";
import { type AnnotatedTree, type LeafMention, ontonotesDocument } from "./document.js";

interface CorefLine {
  readonly line: number;
  readonly tokens: number;
  readonly mentions: readonly LeafMention[];
}

// It looks like XML and is not: words may hold a bare & or <.
const PIECE = /<COREF [^<>]*>|<\/COREF>|(?:(?!<COREF [^<>]*>|<\/COREF>)[^ \t])+/g;

export function looksLikeParse(text: string): boolean {
  return /^\s*\(\s*(TOP\s*)?\(/.test(text);
}

function readLine(content: string, line: number, part: number, file: string): CorefLine {
  const open: { readonly tag: string; readonly start: number }[] = [];
  const mentions: LeafMention[] = [];
  let tokens = 0;
  for (const [piece] of content.matchAll(PIECE)) {
    if (piece.startsWith("<COREF ")) open.push({ tag: piece, start: tokens });
    else if (piece !== "</COREF>") tokens++;
    else {
      const opened = open.pop();
      if (!opened) throw errorAt(file, line, "</COREF> closes nothing");
      const id = / ID="([^"]+)"/.exec(opened.tag)?.[1];
      if (!id) throw errorAt(file, line, `${opened.tag} has no ID`);
      // The other type, APPOS, links a phrase with its apposition.
      if (!opened.tag.includes(' TYPE="IDENT"')) continue;
      mentions.push({ part, id, start: opened.start, end: tokens, line });
    }
  }
  if (open[0]) throw errorAt(file, line, `${open[0].tag} is never closed`);
  return { line, tokens, mentions };
}

function corefLines(text: string, file: string): CorefLine[] {
  let part = -1;
  return text.split("\n").flatMap((content, index) => {
    if (/^\s*<TEXT[ >]/.test(content)) part++;
    const words = content.replace(/<\/?(DOC|TEXT)( [^<>]*)?>/g, "");
    return /[^ \t]/.test(words) ? [readLine(words, index + 1, part, file)] : [];
  });
}

/** Arabic words are spelt differently in the two files, so only positions are compared. */
function align(trees: readonly PennNode[], text: string, file: string): AnnotatedTree[] {
  const lines = corefLines(text, file);
  const spoken = trees.filter((tree) => !leavesOf(tree).every(isSpeakerMark));
  const matching = lines.length === spoken.length ? spoken : trees;
  if (lines.length !== matching.length) {
    const cause = `has ${lines.length} sentences, and its .parse file has ${trees.length} trees`;
    throw errorAt(file, undefined, cause);
  }
  return matching.map((tree, index) => {
    const { line, tokens, mentions } = lines[index]!;
    const leaves = leavesOf(tree);
    if (tokens === leaves.length) return { tree, mentions };
    const unmarked = leaves.flatMap((leaf, at) => (isSpeakerMark(leaf) ? [] : [at]));
    if (tokens !== unmarked.length) {
      const cause = `has ${tokens} tokens, and its tree (line ${tree.line}) has ${leaves.length}`;
      throw errorAt(file, line, cause);
    }
    const shifted = mentions.map((mention) => ({
      ...mention,
      start: unmarked[mention.start] ?? leaves.length,
      end: (unmarked[mention.end - 1] ?? -1) + 1,
    }));
    return { tree, mentions: shifted };
  });
}

export function readParseAndCoref(
  text: string,
  context: ReadContext,
  coref?: { readonly text: string; readonly file: string },
): Document[] {
  const trees = parseTrees(text, context.file);
  if (coref) {
    const annotated = align(trees, coref.text, coref.file);
    return [ontonotesDocument(annotated, { ...context, file: coref.file })];
  }
  context.warn(`${context.file}: there is no .coref file beside it, so it has no chains`);
  const bare = trees.map((tree) => ({ tree, mentions: [] }));
  return [ontonotesDocument(bare, context)];
}
