import type { Token } from "../../document/model.js";
import { nkjpMorphology } from "../../languages/nkjp.js";
import { errorAt } from "../../support/errors.js";
import type { XmlElement } from "../xml.js";

/** The tokens that share a number in one channel of one sentence. */
export interface Annotation {
  readonly channel: string;
  readonly number: number;
  readonly sentence: number;
  readonly tokens: readonly number[];
  readonly head: number;
}

export interface CclSentence {
  readonly id?: string;
  readonly line: number;
  readonly tokens: readonly Token[];
  readonly annotations: readonly Annotation[];
}

export function childrenNamed(element: XmlElement, name: string): XmlElement[] {
  return element.children.filter((child) => child.name === name);
}

/** The number inside `<ann>`, `<from>` or `<to>`. */
export function numberIn({ name, text, line }: XmlElement, file: string): number {
  if (/^\s*\d+\s*$/.test(text)) return Number(text);
  throw errorAt(file, line, `<${name}> must hold a number, not "${text.trim()}"`);
}

export function required(element: XmlElement, attribute: string, file: string): string {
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
export function readSentences(chunkList: XmlElement, file: string): CclSentence[] {
  return sentenceElements(chunkList, file).map((element, at) => readSentence(element, at, file));
}
