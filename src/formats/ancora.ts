/**
 * AnCora's XML: one document a file, with a phrase-structure tree for each sentence.
 *
 * A zero is an empty `<sn elliptic="yes">`, and `missing="yes"` is none. `entity` on any element
 * makes a mention, and no other coreference attribute is read. A split antecedent
 * (`entity1+entity2`) is an entity of its own, and `singletonN` is none. A multiword token
 * (`San_Telmo`) is one word, which an encoder sees with spaces. The head rules are ours.
 */
import type {
  Constituent,
  Document,
  Features,
  Mention,
  Role,
  Sentence,
  Token,
  Zero,
} from "../document/model.js";
import { distinctSpans } from "../document/text.js";
import { errorAt } from "../support/errors.js";
import type { ReadContext } from "./reader.js";
import { parseXml, type XmlElement } from "./xml.js";

type Table = Readonly<Record<string, string>>;

const UPOS_BY_ELEMENT: Table = {
  a: "ADJ",
  c: "CCONJ",
  d: "DET",
  f: "PUNCT",
  i: "INTJ",
  n: "NOUN",
  p: "PRON",
  r: "ADV",
  s: "ADP",
  v: "VERB",
  w: "NOUN",
  z: "NUM",
};

const UPOS_BY_TYPE: Table = { proper: "PROPN", auxiliary: "AUX", subordinating: "SCONJ" };

/** Each Universal Dependencies feature, with the attribute and values that it is read from. */
const FEATURES: readonly (readonly [name: string, attribute: string, values: Table])[] = [
  ["Case", "case", { nominative: "Nom", accusative: "Acc", dative: "Dat" }],
  ["Gender", "gen", { m: "Masc", f: "Fem" }],
  ["Mood", "mood", { indicative: "Ind", subjunctive: "Sub", imperative: "Imp" }],
  ["Number", "num", { s: "Sing", p: "Plur" }],
  ["Person", "person", { 1: "1", 2: "2", 3: "3" }],
  ["Poss", "postype", { possessive: "Yes" }],
  [
    "PronType",
    "postype",
    {
      article: "Art",
      demonstrative: "Dem",
      indefinite: "Ind",
      interrogative: "Int",
      personal: "Prs",
      possessive: "Prs",
      relative: "Rel",
    },
  ],
  [
    "VerbForm",
    "mood",
    {
      indicative: "Fin",
      subjunctive: "Fin",
      imperative: "Fin",
      infinitive: "Inf",
      gerund: "Ger",
      participle: "Part",
    },
  ],
];

function featuresOf({ attributes }: XmlElement): Features {
  const features: Record<string, string> = {};
  for (const [name, attribute, values] of FEATURES) {
    const value = values[attributes[attribute] ?? ""];
    if (typeof value === "string") features[name] = value;
  }
  return features;
}

/** AnCora keeps no spacing, so it is restored from Spanish punctuation. */
function spacesAfter(forms: readonly string[]): boolean[] {
  let quoteIsOpen = false;
  const sides = forms.map((form) => {
    if (form === '"') {
      quoteIsOpen = !quoteIsOpen;
      return quoteIsOpen ? "opens" : "closes";
    }
    if (/^[([¿¡«]$/.test(form)) return "opens";
    return /^([)\]?!»,;:%]|\.+)$/.test(form) ? "closes" : "word";
  });
  return sides.map((side, index) => side !== "opens" && sides[index + 1] !== "closes");
}

/** One sentence's word elements as tokens. */
function ancoraTokens(words: readonly XmlElement[]): Token[] {
  const spaces = spacesAfter(words.map((word) => word.attributes.wd!));
  return words.map((word, index) => {
    const { wd: form = "", lem: lemma, pos: xpos, postype = "" } = word.attributes;
    const text = form.replaceAll("_", " ").trim();
    return {
      form,
      ...(text && text !== form && { text }),
      spaceAfter: spaces[index]!,
      lemma,
      upos: UPOS_BY_TYPE[postype] ?? UPOS_BY_ELEMENT[word.name] ?? "X",
      xpos,
      features: featuresOf(word),
    };
  });
}

const ROLES = new Map<string | undefined, Role>([
  ["suj", "subject"],
  ["cd", "object"],
  ["ci", "indirect-object"],
]);

const CATEGORIES = new Map<string, Constituent["category"]>([
  ["sn", "nominal"],
  ["grup.verb", "verbal"],
  ["S", "clause"],
  ["sentence", "clause"],
]);

const VERB_GROUPS = ["grup.verb", "infinitiu", "gerundi", "participi"];
const CLAUSE_HEADS = [VERB_GROUPS, ["S"], ["sn", "sa", "s.a"]];

/** For each element, the children that may head it, best first. Among equals the first wins. */
const HEAD_RULES = new Map<string, readonly (readonly string[])[]>([
  ["sn", [["grup.nom"], ["sn"]]],
  ["grup.nom", [["n", "p", "w", "z", "grup.nom"], ["a", "s.a"], ["sn"]]],
  ["grup.verb", [["infinitiu", "gerundi", "participi"], ["v"]]],
  ["sp", [["sn", "S"]]],
  ["s.a", [["grup.a"]]],
  ["sa", [["grup.a"]]],
  ["grup.a", [["a"]]],
  ["sadv", [["grup.adv"]]],
  ["S", CLAUSE_HEADS],
  ["sentence", CLAUSE_HEADS],
]);

function roleOf(element: XmlElement): Role {
  return ROLES.get(element.attributes.func) ?? "other";
}

function categoryOf(element: XmlElement): Constituent["category"] {
  return CATEGORIES.get(element.name) ?? "other";
}

/** The head among an element's children, which must all hold words. */
function headChild(name: string, children: readonly XmlElement[]): XmlElement | undefined {
  for (const names of HEAD_RULES.get(name) ?? []) {
    const matches = children.filter((child) => names.includes(child.name));
    // In "ha sido visto" the last verb carries the meaning.
    if (matches.length > 0) return name === "grup.verb" ? matches.at(-1) : matches[0];
  }
  return children.find((child) => child.name !== "f") ?? children[0];
}

/** The verb that agrees with a clause's subject: the first of its verb group. */
function agreeingVerb(clause: XmlElement): XmlElement | undefined {
  const named = (names: readonly string[]): XmlElement | undefined =>
    clause.children.find((child) => names.includes(child.name));
  const next = named(["v"]) ?? named(["grup.verb"]) ?? named(VERB_GROUPS) ?? named(["S"]);
  return next === undefined || next.name === "v" ? next : agreeingVerb(next);
}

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
