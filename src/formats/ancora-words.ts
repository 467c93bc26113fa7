import type { Features, Token } from "../document/model.js";
import type { XmlElement } from "./xml.js";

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
export function ancoraTokens(words: readonly XmlElement[]): Token[] {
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
