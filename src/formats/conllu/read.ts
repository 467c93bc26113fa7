/**
 * CoNLL-U with CorefUD's entities, from blocks to documents.
 *
 * A file without `newdoc` is one document, and an entity id that two documents use is an entity in
 * each. A mention headed by a zero is that zero, without any words that it also holds. One headed by
 * another empty node, such as an elided verb, is an overt mention of its words. Scoring and writing
 * use the file's own nodes, so there every mention counts as it was written.
 */
import { basename } from "node:path";
import type {
  Dependency,
  Document,
  Entity,
  Features,
  Mention,
  Sentence,
  Token,
  TokenPlace,
  Zero,
} from "../../document/model.js";
import { baseRelation, roleOfRelation } from "../../document/syntax.js";
import { compareSpans } from "../../document/text.js";
import { languageOfScript } from "../../languages/script.js";
import { errorAt } from "../../support/errors.js";
import { findCycle } from "../../support/graphs.js";
import type { ReadDocument } from "../reader.js";
import { mentionOver, type ReadContext, type Reader } from "../reader.js";
import {
  parseMarks,
  readExtraMentions,
  readPhrases,
  readReferent,
  unescaped,
} from "./additions.js";
import {
  type Block,
  commentValue,
  type ConlluSource,
  edgesOf,
  FORMAT,
  miscValue,
  newDocumentId,
  nodesOf,
  parseBlocks,
  type Row,
} from "./blocks.js";
import { type NodeMention, readBrackets, STANDARD_FIELDS } from "./brackets.js";

// Any two letters can start a name (`my-data`), so the rest must look like a treebank's too.
const NAMES = [/^(ar|es|ja|pl|zh)[-_.]/, /^([a-z]{2})(?:_\w+-(?:coref)?ud)?-(?:train|dev|test)\b/];

const SAMPLE_SENTENCES = 50;

/** The language that the file's name or else its script suggests. */
function inferLanguage(file: string, sentences: readonly Sentence[]): string {
  const name = basename(file).toLowerCase();
  const named = NAMES.map((pattern) => pattern.exec(name)?.[1]).find(Boolean);
  if (named) return named;
  const text = sentences
    .slice(0, SAMPLE_SENTENCES)
    .flatMap(({ tokens }) => tokens.map((token) => token.form))
    .join("");
  return languageOfScript(text) ?? "und";
}

type Writable<T> = { -readonly [K in keyof T]: T[K] };

/** A file has few distinct FEATS, so tokens share one object for each. */
type FeatureCache = Map<string, Features>;

function featuresOf({ feats, line }: Row, cache: FeatureCache, file: string): Features {
  let features = cache.get(feats);
  if (!features) {
    const pairs = feats.split("|").map((pair) => pair.split("="));
    const odd = pairs.find((pair) => pair.length < 2);
    if (odd) throw errorAt(file, line, `FEATS must hold Name=Value pairs, not ${odd[0]}`);
    features = Object.fromEntries(pairs.map(([name, ...value]) => [name!, value.join("=")]));
    cache.set(feats, features);
  }
  return features;
}

function dependencyOf(row: Row, words: number, file: string): Dependency | undefined {
  // Files without syntax write either of these.
  if (row.head === "_" || (row.head === "0" && row.deprel === "_")) return undefined;
  const head = Number(row.head);
  if (!Number.isInteger(head) || head < 0 || head > words) {
    throw errorAt(file, row.line, `HEAD must be from 0 to ${words}, not ${row.head}`);
  }
  return { head: head - 1, relation: row.deprel };
}

const valueOf = (cell: string): string | undefined => (cell === "_" ? undefined : cell);
const hasSpaceAfter = (row: Row): boolean => miscValue(row.misc, "SpaceAfter") !== "No";

/** Words that spell their range (`zrobił` + `em`) stay joined; others (`de` + `el`) stand apart. */
function spaceRange(row: Row, tokens: Writable<Token>[], file: string): void {
  const [first, last] = row.id.split("-").map(Number) as [number, number];
  if (last > tokens.length) throw errorAt(file, row.line, `${row.id} runs past the last word`);
  const words = tokens.slice(first - 1, last);
  const apart = words.map((word) => word.form).join("") !== row.form;
  if (apart) words[0]!.multiword = { form: row.form, words: words.length };
  for (const word of words) word.spaceAfter = apart;
  words.at(-1)!.spaceAfter = hasSpaceAfter(row);
}

/** Whether the words still have the tree that we write for none, and no parser has replaced it. */
function isFlat(words: readonly Row[]): boolean {
  return words.every(({ head, deprel }, at) => `${head} ${deprel}` === (at ? "1 dep" : "0 root"));
}

function readSentence(block: Block, cache: FeatureCache, file: string): Sentence {
  const words = block.rows.filter((row) => row.kind === "word");
  if (words.length === 0) throw errorAt(file, block.rows[0]!.line, "the sentence has no words");
  const placeholders = commentValue(block, "placeholders") ?? "";
  const unknownTag = placeholders.includes("UPOS") ? "X" : "_";
  const parsed = !(placeholders.includes("HEAD") && isFlat(words));
  const tokens = words.map((row) => {
    const [form, text] = [miscValue(row.misc, "OrigForm"), miscValue(row.misc, "PlainText")];
    // One literal gives all tokens one shape, which is faster and smaller.
    const token: Writable<Token> = {
      form: form === undefined ? row.form : unescaped(form),
      spaceAfter: hasSpaceAfter(row),
      lemma: valueOf(row.lemma),
      upos: row.upos === unknownTag ? undefined : valueOf(row.upos),
      xpos: valueOf(row.xpos),
      features: row.feats === "_" ? undefined : featuresOf(row, cache, file),
      dependency: parsed ? dependencyOf(row, words.length, file) : undefined,
    };
    if (text !== undefined) token.text = unescaped(text);
    return token;
  });
  for (const row of block.rows) if (row.kind === "range") spaceRange(row, tokens, file);
  const cycle = findCycle(tokens.map((token) => token.dependency?.head ?? -1));
  if (cycle !== undefined) throw errorAt(file, words[cycle]!.line, "the HEAD column forms a cycle");
  const id = commentValue(block, "sent_id");
  const parenthetical = commentValue(block, "parenthetical") === "yes";
  const speaker = commentValue(block, "speaker");
  return {
    ...(id && { id }),
    tokens,
    ...(parenthetical && { parenthetical }),
    ...(speaker && { speaker }),
  };
}

const ARGUMENTS = new Set(["nsubj", "obj", "iobj"]);
const PREDICATES = new Set("root conj parataxis advcl acl ccomp xcomp csubj cop aux".split(" "));

/** Tells a dropped pronoun from, say, an elided verb, by UPOS and DEPS and never by its labels. */
export function isZero(row: Row): boolean {
  if (row.kind !== "empty") return false;
  const relations = edgesOf(row).map((edge) => baseRelation(edge.relation));
  if (row.upos === "PRON" || relations.some((relation) => ARGUMENTS.has(relation))) return true;
  return ["_", "X"].includes(row.upos) && !relations.some((relation) => PREDICATES.has(relation));
}

/** FORM and FEATS often spell out the dropped pronoun, so they give only labels. */
function readZero(row: Row, sentence: number, words: number, file: string): Zero {
  const edges = edgesOf(row);
  if (edges.some(({ parent }) => !/^\d+(\.\d+)?$/.test(parent) || parseInt(parent) > words)) {
    throw errorAt(file, row.line, `DEPS names a parent that is not in the sentence: ${row.deps}`);
  }
  const onWord = edges.find(({ parent }) => parent !== "0" && !parent.includes("."));
  return {
    sentence,
    position: parseInt(row.id),
    marking: "empty-node",
    ...(onWord && { predicate: Number(onWord.parent) - 1 }),
    role: roleOfRelation((onWord ?? edges[0])?.relation ?? ""),
    ...readReferent(row),
  };
}

/** The first of these words that is governed from outside them. */
function headByTree(words: readonly number[], tokens: readonly Token[]): number {
  const inside = new Set(words);
  return words.find((word) => !inside.has(tokens[word]!.dependency?.head ?? -1))!;
}

/** A document's content while its sentences are being read. */
class DocumentDraft {
  readonly sentences: Sentence[] = [];
  readonly zeros: Zero[] = [];
  readonly undecided: TokenPlace[] = [];
  private readonly members = new Map<string, { mentions: Mention[]; zeros: number[] }>();

  constructor(
    private readonly context: ReadContext,
    private readonly features: FeatureCache,
    /** Whether its header announces `Phrase`, which elsewhere may mean something else. */
    private readonly listsPhrases: boolean,
  ) {}

  add(block: Block, fields: string): void {
    const { file } = this.context;
    const sentence = readSentence(block, this.features, file);
    const index = this.sentences.length;
    const nodes = nodesOf(block);
    const words = nodes.filter(({ kind }) => kind === "word");
    const phrases = this.listsPhrases ? readPhrases(words, index, file) : [];
    this.sentences.push(phrases.length > 0 ? { ...sentence, phrases } : sentence);
    words.forEach(({ misc }, position) => {
      if (miscValue(misc, "Undecided") === "Yes")
        this.undecided.push({ sentence: index, position });
    });
    const zeroIndices = new Map<Row, number>();
    for (const row of nodes.filter(isZero)) {
      zeroIndices.set(row, this.zeros.push(readZero(row, index, sentence.tokens.length, file)) - 1);
    }
    const owners = new Map<string, string[]>();
    for (const mention of [
      ...readBrackets(nodes, fields, file),
      ...readExtraMentions(nodes, file),
    ]) {
      this.addMention(mention, nodes, zeroIndices, owners);
    }
  }

  /** `owners` lists the entities that each of the sentence's mentions has been seen in. */
  private addMention(
    mention: NodeMention,
    nodes: readonly Row[],
    zeroIndices: ReadonlyMap<Row, number>,
    owners: Map<string, string[]>,
  ): void {
    const { entity } = mention;
    const rows = mention.nodes.map((node) => nodes[node]!);
    const words = rows.filter((row) => row.kind === "word").map((row) => Number(row.id) - 1);
    const head = mention.head === undefined ? undefined : nodes[mention.head];
    const zero = zeroIndices.get(head ?? rows[0]!);
    const isOvert = zero === undefined || (!head && words.length > 0);
    const warn = (message: string): void =>
      this.context.warn(`${this.context.file}:${rows[0]!.line}: ${message}`);

    if (isOvert && words.length === 0) {
      return warn(`left out a mention of ${entity}: empty node ${rows[0]!.id} is no pronoun`);
    }
    const key = isOvert ? words.join() : `zero ${zero}`;
    const others = owners.get(key) ?? [];
    if (others.includes(entity)) return warn(`left out a duplicate mention of ${entity}`);
    if (isOvert && others.length > 0 && !mention.extra) {
      warn(`duplicate mention, in ${others[0]} and in ${entity}`);
    }
    owners.set(key, [...others, entity]);

    if (!this.members.has(entity)) this.members.set(entity, { mentions: [], zeros: [] });
    const members = this.members.get(entity)!;
    if (isOvert) {
      const { tokens } = this.sentences.at(-1)!;
      const word = head?.kind === "word" ? Number(head.id) - 1 : headByTree(words, tokens);
      members.mentions.push(mentionOver(this.sentences.length - 1, words, word));
    } else {
      members.zeros.push(zero);
    }
  }

  entities(): Entity[] {
    return [...this.members].map(([id, { mentions, zeros }]) => ({
      id,
      mentions: mentions.sort(compareSpans),
      zeros: zeros.sort((a, b) => a - b),
    }));
  }
}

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
        const first = { comments: block.comments, rows: block.rows.slice(0, 1) };
        const listsPhrases = commentValue(block, "meta::phrases") !== undefined;
        const draft = new DocumentDraft(context, features, listsPhrases);
        const start = section?.end ?? 0;
        section = { first, draft, start, end: start };
        sections.push(section);
      }
      section.fields = fields;
      section.draft.add(block, fields ?? STANDARD_FIELDS);
    }
    if (section) section.end = block.end;
  }
  return sections;
}

function splitOf(first: Block): ReadDocument["split"] {
  const text = commentValue(first, "meta::split");
  const before = first.comments.findIndex((line) => line.includes("meta::split"));
  return text ? { text, number: first.rows[0]!.line - first.comments.length + before } : undefined;
}

/** Reads CoNLL-U, with CorefUD's entities where it has them, and the splits that it names. */
export function readConlluWithSplits(text: string, context: ReadContext): ReadDocument[] {
  const { file } = context;
  const sections = readSections(text, context);
  const sample = sections.flatMap(({ draft }) => draft.sentences);
  const language = context.language ?? inferLanguage(file, sample);
  return sections.map(({ first, draft, start, end, fields }, index) => {
    const { sentences, zeros, undecided } = draft;
    const entities = draft.entities();
    const read = { sentences, zeros, entities, ...(undecided.length > 0 && { undecided }) };
    const data: ConlluSource = { file, text: text.slice(start, end), fields, read };
    const parsed = sentences.some(({ tokens }) => tokens.some((token) => token.dependency));
    const unlisted = parsed ? "dependencies" : "tags";
    const marks = commentValue(first, "meta::marks");
    const document: Document = {
      id: newDocumentId(first) || (index === 0 ? context.id : `${context.id}-${index + 1}`),
      language: commentValue(first, "meta::language") || language,
      genre: commentValue(first, "meta::genre") || context.genre,
      syntax: commentValue(first, "meta::phrases") === "all" ? "phrases" : unlisted,
      ...read,
      ...(marks && { marks: parseMarks(marks) }),
      source: { format: FORMAT, data },
    };
    return { document, split: splitOf(first) };
  });
}

export const readConllu: Reader = (text, context) =>
  readConlluWithSplits(text, context).map(({ document }) => document);
