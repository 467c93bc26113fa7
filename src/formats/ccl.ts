/**
 * CCL, the XML of the Polish corpus KPWr: tokens with annotation channels, and relations between
 * them.
 *
 * A word takes its first reading with `disamb="1"`, or else its first. Names are the channels
 * `nam_*` and `*_nam`, headed by `head="1"` or else their first noun or pronoun. Zeros are subjects,
 * and stand just before their verb. Entities are the connected components of the identity links, so
 * a name without a link is in none.
 */
import type { Document, Entity, Mention, Phrase, Token, Zero } from "../document/model.js";
import { isFiniteVerb } from "../document/morphology.js";
import { roleFromCase } from "../document/syntax.js";
import { compareSpans, distinctSpans } from "../document/text.js";
import { nkjpMorphology } from "../languages/nkjp.js";
import { errorAt } from "../support/errors.js";
import { connectedComponents } from "../support/graphs.js";
import { mentionOver, type ReadContext } from "./reader.js";
import { parseXml, type XmlElement } from "./xml.js";

/** The tokens that share a number in one channel of one sentence. */
interface Annotation {
  readonly channel: string;
  readonly number: number;
  readonly sentence: number;
  readonly tokens: readonly number[];
  readonly head: number;
}

interface CclSentence {
  readonly id?: string;
  readonly line: number;
  readonly tokens: readonly Token[];
  readonly annotations: readonly Annotation[];
}

function childrenNamed(element: XmlElement, name: string): XmlElement[] {
  return element.children.filter((child) => child.name === name);
}

/** The number inside `<ann>`, `<from>` or `<to>`. */
function numberIn({ name, text, line }: XmlElement, file: string): number {
  if (/^\s*\d+\s*$/.test(text)) return Number(text);
  throw errorAt(file, line, `<${name}> must hold a number, not "${text.trim()}"`);
}

function required(element: XmlElement, attribute: string, file: string): string {
  const value = element.attributes[attribute];
  if (value) return value;
  throw errorAt(file, element.line, `<${element.name}> lacks the attribute ${attribute}`);
}

function childText(element: XmlElement | undefined, name: string): string | undefined {
  return element?.children.find((child) => child.name === name)?.text.trim() || undefined;
}

function readToken(tok: XmlElement, spaceAfter: boolean, file: string): Token {
  const form = childText(tok, "orth");
  if (!form) throw errorAt(file, tok.line, "<tok> has no <orth>");
  const readings = childrenNamed(tok, "lex");
  const chosen = readings.find((lex) => lex.attributes.disamb === "1") ?? readings[0];
  const [lemma, xpos] = [childText(chosen, "base"), childText(chosen, "ctag")];
  return {
    form,
    spaceAfter,
    ...(lemma && { lemma }),
    ...(xpos && { xpos, ...nkjpMorphology(xpos, lemma) }),
  };
}

/** Polish phrases are mostly head-first. */
function guessHead(members: readonly number[], tokens: readonly Token[]): number {
  return (
    members.find((index) => ["NOUN", "PRON"].includes(tokens[index]!.upos ?? "")) ??
    members.find((index) => tokens[index]!.upos !== "PUNCT") ??
    members[0]!
  );
}

function readSentence(element: XmlElement, sentence: number, file: string): CclSentence {
  const tokens: Token[] = [];
  const drafts = new Map<string, { channel: string; number: number; tokens: number[] }>();
  const heads = new Map<string, number>();
  element.children.forEach((tok, at) => {
    if (tok.name === "ns") return;
    if (tok.name !== "tok") throw errorAt(file, tok.line, `unexpected <${tok.name}> in <sentence>`);
    const index = tokens.push(readToken(tok, element.children[at + 1]?.name !== "ns", file)) - 1;
    for (const ann of childrenNamed(tok, "ann")) {
      const [channel, number] = [required(ann, "chan", file), numberIn(ann, file)];
      if (number === 0) continue;
      const key = `${channel} ${number}`;
      if (!drafts.has(key)) drafts.set(key, { channel, number, tokens: [] });
      if (drafts.get(key)!.tokens.at(-1) !== index) drafts.get(key)!.tokens.push(index);
      if (ann.attributes.head === "1") heads.set(key, index);
    }
  });
  const annotations = [...drafts].map(([key, draft]) => {
    return { ...draft, sentence, head: heads.get(key) ?? guessHead(draft.tokens, tokens) };
  });
  return { id: element.attributes.id, line: element.line, tokens, annotations };
}

function sentenceElements(parent: XmlElement, file: string): XmlElement[] {
  return parent.children.flatMap((child) => {
    if (child.name === "chunk") return sentenceElements(child, file);
    if (child.name === "sentence")
      return child.children.some(({ name }) => name !== "ns") ? [child] : [];
    if (child.name === "relations" || child.name === "ns") return [];
    throw errorAt(file, child.line, `unexpected <${child.name}> in <${parent.name}>`);
  });
}

/** The sentences that have words. */
function readSentences(chunkList: XmlElement, file: string): CclSentence[] {
  return sentenceElements(chunkList, file).map((element, at) => readSentence(element, at, file));
}

interface Link {
  readonly name: string;
  readonly from: Annotation;
  readonly to: Annotation;
}

const ZERO_LINK = "coreference_zero";

/** Bridging (`bridg_*`) is in the same set of relations, but is not identity. */
const IDENTITY = new Set(["coreference_pn", "coreference_agp", "coreference_pron", ZERO_LINK]);

type AnnotationIndex = ReadonlyMap<string, Annotation>;

function indexAnnotations(sentences: readonly CclSentence[], file: string): AnnotationIndex {
  const index = new Map<string, Annotation>();
  const ids = new Set<string>();
  for (const { id, line, annotations } of sentences) {
    if (id === undefined) continue;
    if (ids.has(id))
      throw errorAt(file, line, `a second sentence has the id ${id}, so links are ambiguous`);
    ids.add(id);
    for (const one of annotations) index.set(`${id} ${one.channel} ${one.number}`, one);
  }
  return index;
}

/** The identity links of a `<relations>` element. Those with a missing end are counted aloud. */
function readLinks(
  relations: XmlElement,
  index: AnnotationIndex,
  { file, warn }: Pick<ReadContext, "file" | "warn">,
): Link[] {
  function endOf(rel: XmlElement, side: string): Annotation | undefined {
    const [end] = childrenNamed(rel, side);
    if (!end) throw errorAt(file, rel.line, `<rel> has no <${side}>`);
    const [sentence, channel] = [required(end, "sent", file), required(end, "chan", file)];
    return index.get(`${sentence} ${channel} ${numberIn(end, file)}`);
  }
  const links: Link[] = [];
  const dangling: number[] = [];
  for (const rel of childrenNamed(relations, "rel")) {
    const name = required(rel, "name", file);
    if (!IDENTITY.has(name)) continue;
    const [from, to] = [endOf(rel, "from"), endOf(rel, "to")];
    if (from && to) links.push({ name, from, to });
    else dangling.push(rel.line);
  }
  if (dangling.length > 0) {
    const share = `${dangling.length} of ${dangling.length + links.length} coreference links`;
    warn(`${file}:${dangling[0]}: left out ${share} as dangling: an end is not in the text`);
  }
  return links;
}

const ZERO_CHANNELS = new Set([
  "anafora_verb_null",
  "anafora_verb_null_in",
  "wyznacznik_null_verb",
]);
const ANAPHOR_CHANNEL = "anafora_wyznacznik";

/** The verb on which an annotation marks a zero, if it marks one. */
function verbOf(
  annotation: Annotation,
  { tokens }: CclSentence,
  link?: string,
): number | undefined {
  const verb = annotation.tokens.find((index) => isFiniteVerb(tokens[index]!));
  if (ZERO_CHANNELS.has(annotation.channel)) return verb ?? annotation.head;
  if (annotation.channel !== ANAPHOR_CHANNEL) return undefined;
  // This channel holds overt anaphors too. A link's name knows better than the tagger which it is.
  if (link !== undefined) return link === ZERO_LINK ? (verb ?? annotation.head) : undefined;
  return annotation.tokens.some((index) => tokens[index]!.upos === "NOUN") ? undefined : verb;
}

/** The zeros in text order, and each one's index by the annotations that mark it. */
function findZeros(
  sentences: readonly CclSentence[],
  links: readonly Link[],
): [Zero[], Map<Annotation, number>] {
  const linkNames = new Map(links.map(({ from, name }) => [from, name]));
  const zeros: Zero[] = [];
  const indices = new Map<Annotation, number>();
  sentences.forEach((sentence, index) => {
    const marks = sentence.annotations
      .map((annotation) => ({
        annotation,
        verb: verbOf(annotation, sentence, linkNames.get(annotation)),
      }))
      .filter(({ verb }) => verb !== undefined)
      .sort((a, b) => a.verb! - b.verb!);
    marks.forEach(({ annotation, verb }, at) => {
      if (verb !== marks[at - 1]?.verb) {
        zeros.push({
          sentence: index,
          position: verb!,
          marking: "verb",
          predicate: verb,
          role: "subject",
        });
      }
      indices.set(annotation, zeros.length - 1);
    });
  });
  return [zeros, indices];
}

/** Entities are the connected components of the links. */
function readCoreference(
  sentences: readonly CclSentence[],
  links: readonly Link[],
  { file, warn }: ReadContext,
): Pick<Document, "zeros" | "entities"> {
  const [zeros, zeroIndices] = findZeros(sentences, links);
  const owners = new Map<string, number>();

  function mentionOf({ sentence, tokens, head }: Annotation, entity: number): Mention[] {
    const key = `${sentence} ${tokens.join()}`;
    const owner = owners.get(key);
    owners.set(key, entity);
    if (owner !== undefined) {
      const { id, line, tokens: words } = sentences[sentence]!;
      const where = `"${tokens.map((index) => words[index]!.form).join(" ")}" in ${id}`;
      const what =
        owner === entity ? "left out a duplicate mention" : "duplicate mention, in two entities";
      warn(`${file}:${line}: ${what}: ${where}`);
    }
    return owner === entity ? [] : [mentionOver(sentence, tokens, head)];
  }

  // One verb can be marked in two channels, so a zero stands in the graph by its index.
  const node = (end: Annotation): Annotation | number => zeroIndices.get(end) ?? end;
  const clusters = connectedComponents(
    links.map(({ from, to }) => [node(from), node(to)] as const),
  );
  const entities = clusters.map((members, index): Entity => ({
    id: `e${index + 1}`,
    mentions: members
      .flatMap((member) => (typeof member === "number" ? [] : mentionOf(member, index)))
      .sort(compareSpans),
    zeros: members.filter((member) => typeof member === "number").sort((a, b) => a - b),
  }));
  return { zeros, entities };
}

/** The first element's name, past the declaration, the DOCTYPE and comments. */
function rootName(text: string): string | undefined {
  if (!/^\s*</.test(text)) return undefined;
  const start = text.slice(0, 10_000).replace(/<!--.*?-->/gs, "");
  return /<([A-Za-z][\w.-]*)/.exec(start)?.[1];
}

export const looksLikeCcl = (text: string): boolean => rootName(text) === "chunkList";

function parseRoot(text: string, file: string, name: string): XmlElement {
  const root = parseXml(text, file);
  if (root.name === name) return root;
  throw errorAt(file, root.line, `expected <${name}>, found <${root.name}>`);
}

/** Each span once, under its shortest channel: `nam_liv_person`, not `nam_liv_person_last`. */
function namesOf({ tokens, annotations }: CclSentence): Phrase[] {
  const names = annotations
    .filter(({ channel }) => /^nam(_|$)|_nam$/.test(channel))
    .map(({ sentence, tokens: members, head, channel }) => {
      const span = { sentence, start: members[0]!, end: members.at(-1)! + 1, head };
      return { ...span, role: roleFromCase(tokens, head), nameType: channel };
    });
  return distinctSpans(names.sort((a, b) => a.nameType.length - b.nameType.length));
}

/** Reads one CCL document. Its relations lie inside it, or in a file of their own, or both. */
export function readCcl(
  text: string,
  context: ReadContext,
  relations?: { readonly text: string; readonly file: string },
): Document[] {
  const { file, warn } = context;
  const root = parseRoot(text, file, "chunkList");
  const sentences = readSentences(root, file);
  if (sentences.length === 0) throw errorAt(file, root.line, "the document has no words");
  const lists = childrenNamed(root, "relations").map((list) => ({ list, file }));
  if (relations) {
    lists.push({
      list: parseRoot(relations.text, relations.file, "relations"),
      file: relations.file,
    });
  }
  const links = lists.flatMap(({ list, file: listFile }) =>
    readLinks(list, indexAnnotations(sentences, file), { file: listFile, warn }),
  );
  return [
    {
      id: context.id,
      language: context.language ?? "pl",
      genre: context.genre,
      syntax: "tags",
      sentences: sentences.map((sentence) => ({
        ...(sentence.id && { id: sentence.id }),
        tokens: sentence.tokens,
        phrases: namesOf(sentence),
      })),
      ...readCoreference(sentences, links, context),
    },
  ];
}
