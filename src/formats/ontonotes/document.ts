/** Where both OntoNotes readers meet: trees, and mentions given as ranges of leaves. */
import type { Document, Sentence, Zero } from "../../document/model.js";
import { range } from "../../support/collections.js";
import { errorAt } from "../../support/errors.js";
import type { ReadContext } from "../format.js";
import { isSpeakerMark, isWord, leavesOf, type PennNode } from "./brackets.js";
import { type ChainMember, entitiesOf } from "./entities.js";
import { headOfSpan, sentenceOfTree } from "./sentences.js";
import { ontoNotesLanguage } from "./words.js";

/** Leaves `start` up to, but without, `end`, with empty elements counted. */
export interface LeafMention {
  /** Chains hold within a part, and the next part may use the same id. */
  readonly part: number;
  readonly id: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

export interface AnnotatedTree {
  readonly tree: PennNode;
  readonly mentions: readonly LeafMention[];
}

/** A file is one document whatever its parts, which is how the shared task's lists count them. */
export function ontonotesDocument(trees: readonly AnnotatedTree[], context: ReadContext): Document {
  const forms = trees.flatMap(({ tree }) => leavesOf(tree).map(({ form }) => form));
  const language = context.language ?? ontoNotesLanguage(forms.join(""));
  const sentences: Sentence[] = [];
  const zeros: Zero[] = [];
  const members: ChainMember[] = [];
  for (const { tree, mentions } of trees) {
    const leaves = leavesOf(tree);
    if (!leaves.some(isWord)) {
      if (leaves.every(isSpeakerMark)) continue;
      context.warn(`${context.file}: a sentence without words was left out`);
      continue;
    }
    const sentence = sentences.length;
    const built = sentenceOfTree(tree, { language, sentence, zerosBefore: zeros.length });
    sentences.push(built.sentence);
    for (const zero of built.zeros) zeros.push(zero);
    const ordered = mentions.toSorted((a, b) => a.start - b.start || b.end - a.end);
    for (const { part, id, line, ...span } of ordered) {
      if (span.end > leaves.length || span.end <= span.start) {
        throw errorAt(context.file, line, `a mention of chain ${id} does not fit its sentence`);
      }
      const [start, end] = [built.wordsBefore[span.start]!, built.wordsBefore[span.end]!];
      const zeroLeaf = range(span.start, span.end).find((leaf) => built.zeroAtLeaf.has(leaf));
      const member =
        end > start
          ? { sentence, start, end, head: headOfSpan(built.sentence, start, end) }
          : built.zeroAtLeaf.get(zeroLeaf ?? -1);
      if (member !== undefined) members.push({ chain: `p${part}_${id}`, line, member });
      else context.warn(`${context.file}:${line}: a mention that is only a trace was left out`);
    }
  }
  const { id, genre } = context;
  const entities = entitiesOf(members, context);
  return { id, language, genre, syntax: "constituents", sentences, zeros, entities };
}
