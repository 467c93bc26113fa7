/** AnCora's XML: one document a file, with a phrase-structure tree for each sentence. */
import type { Constituent, Document, Mention, Sentence, Zero } from "../document/model.js";
import { distinctSpans } from "../document/text.js";
import { errorAt } from "../support/errors.js";
import { agreeingVerb, categoryOf, headChild, roleOf } from "./ancora-syntax.js";
import { ancoraTokens } from "./ancora-words.js";
import type { ReadContext } from "./format.js";
import { parseXml, type XmlElement } from "./xml.js";

interface Annotation {
  readonly sentences: Sentence[];
  readonly zeros: Zero[];
  readonly entities: Map<string, { mentions: Mention[]; zeros: number[] }>;
}

export function looksLikeAncora(text: string): boolean {
  return /^\s*</.test(text) && /<article[\s>]/.test(text.slice(0, 2000));
}

function isWord(element: XmlElement): boolean {
  return element.attributes.wd !== undefined && element.children.length === 0;
}

function isZero(element: XmlElement): boolean {
  return element.name === "sn" && element.attributes.elliptic === "yes" && !wordsOf(element).length;
}

function wordsOf(element: XmlElement, words: XmlElement[] = []): XmlElement[] {
  if (isWord(element)) words.push(element);
  else for (const child of element.children) wordsOf(child, words);
  return words;
}

function entityOf(
  { attributes: { entity: id } }: XmlElement,
  { entities }: Annotation,
): { mentions: Mention[]; zeros: number[] } | undefined {
  if (!id || id.startsWith("singleton")) return undefined;
  if (!entities.has(id)) entities.set(id, { mentions: [], zeros: [] });
  return entities.get(id);
}

function addSentence(root: XmlElement, words: readonly XmlElement[], annotation: Annotation): void {
  const sentence = annotation.sentences.length;
  const wordIndex = new Map<XmlElement | undefined, number>(words.map((word, at) => [word, at]));
  const heads = new Map(wordIndex);
  let position = 0;

  const addZero = (element: XmlElement, clause: XmlElement): number => {
    const predicate = wordIndex.get(agreeingVerb(clause));
    const index = annotation.zeros.length;
    annotation.zeros.push({
      sentence,
      position,
      marking: "leaf",
      predicate,
      role: roleOf(element),
    });
    entityOf(element, annotation)?.zeros.push(index);
    return index;
  };

  const visit = (element: XmlElement, parent: XmlElement): Constituent[] => {
    const start = position;
    const children = isWord(element) ? [] : element.children.flatMap((it) => visit(it, element));
    if (isWord(element)) position++;
    else if (position > start) {
      const spoken = element.children.filter((child) => heads.has(child));
      heads.set(element, heads.get(headChild(element.name, spoken))!);
    }
    const head = heads.get(element);
    if (head !== undefined) {
      entityOf(element, annotation)?.mentions.push({ sentence, start, end: position, head });
    }
    if (isWord(element)) return [];
    const { ne: nameType } = element.attributes;
    return [
      {
        label: element.name,
        category: categoryOf(element),
        role: roleOf(element),
        ...(nameType && nameType !== "date" && nameType !== "number" && { nameType }),
        start,
        end: position,
        head,
        ...(isZero(element) && { zero: addZero(element, parent) }),
        children,
      },
    ];
  };

  annotation.sentences.push({ tokens: ancoraTokens(words), tree: visit(root, root)[0] });
}

/** In a few of AnCora's files a punctuation mark lies between two sentences, in neither. */
function sentencesOf(article: XmlElement, { file, warn }: ReadContext): XmlElement[] {
  return article.children.filter(({ name, line }) => {
    if (name === "sentence") return true;
    if (name !== "f") throw errorAt(file, line, `expected <sentence>, found <${name}>`);
    warn(`${file}:${line}: a punctuation mark outside any sentence was left out`);
    return false;
  });
}

export function readAncora(text: string, context: ReadContext): Document[] {
  const article = parseXml(text, context.file);
  if (article.name !== "article") {
    throw errorAt(context.file, article.line, `expected <article>, found <${article.name}>`);
  }
  const annotation: Annotation = { sentences: [], zeros: [], entities: new Map() };
  for (const sentence of sentencesOf(article, context)) {
    const words = wordsOf(sentence);
    if (words.length > 0) addSentence(sentence, words, annotation);
    else context.warn(`${context.file}:${sentence.line}: a sentence without words was left out`);
  }
  const entities = [...annotation.entities].map(([id, entity]) => {
    // A phrase and its only child may both carry the label, which marks one mention.
    const mentions = distinctSpans(entity.mentions);
    if (mentions.length < entity.mentions.length) {
      context.warn(`${context.file}: a duplicate mention was counted once (${id})`);
    }
    return { id, mentions, zeros: entity.zeros };
  });
  return [
    {
      id: context.id,
      language: context.language ?? article.attributes.lng ?? "es",
      genre: context.genre,
      syntax: "constituents",
      sentences: annotation.sentences,
      zeros: annotation.zeros,
      entities,
    },
  ];
}
