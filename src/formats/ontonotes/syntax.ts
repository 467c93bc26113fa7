/** What the treebanks' labels mean, and which child heads a phrase. The head rules are ours. */
import type { Constituent, Role } from "../../document/model.js";

const ROLES: readonly (readonly [tag: string, role: Role])[] = [
  ["SBJ", "subject"],
  ["OBJ", "object"],
  ["IO", "indirect-object"],
  ["DTV", "indirect-object"],
  ["TPC", "topic"],
];

const CLAUSE = /^(IP|CP|S|SBAR|SBARQ|SQ|SINV)$/;
const VERBAL = /^(VP|VCD|VRD|VSB|VCP|VNV|VPT)$/;

/** A label such as `NP-PN-SBJ-1` or `NP=2` has a category, function tags and indices. */
export function meaningOf(label: string): Pick<Constituent, "category" | "role" | "nameType"> {
  const [name = "", ...tags] = label.split(/[-=]/);
  const role = ROLES.find(([tag]) => tags.includes(tag))?.[1] ?? "other";
  if (name === "NP") {
    return { category: "nominal", role, ...(tags.includes("PN") && { nameType: "name" }) };
  }
  if (CLAUSE.test(name)) return { category: "clause", role };
  return { category: VERBAL.test(name) ? "verbal" : "other", role };
}

/** A child that holds words: a phrase with its label, or a word with its part of speech. */
export interface HeadCandidate {
  readonly label: string;
  readonly upos?: string;
  readonly head: number;
}

type Test = (child: HeadCandidate) => boolean;

const tagged =
  (...tags: string[]): Test =>
  ({ upos }) =>
    upos !== undefined && tags.includes(upos);
const phrase =
  (category: Constituent["category"]): Test =>
  ({ label, upos }) =>
    upos === undefined && meaningOf(label).category === category;
const isNoun: Test = (child) => tagged("NOUN", "PROPN", "PRON")(child) || phrase("nominal")(child);
const isPredicative: Test = ({ label }) => label.includes("-PRD");
const isContent: Test = (child) => !tagged("PUNCT", "CCONJ")(child);

/** For each category, the children that may head it, best first. */
const HEAD_RULES: Record<Constituent["category"], readonly Test[]> = {
  nominal: [isNoun, tagged("NUM", "ADJ")],
  verbal: [tagged("VERB"), phrase("verbal"), isPredicative],
  clause: [phrase("verbal"), isPredicative, phrase("clause")],
  other: [phrase("clause"), isNoun],
};

export function headOf(
  category: Constituent["category"],
  children: readonly HeadCandidate[],
  language: string,
): number | undefined {
  // Modifiers precede the noun in Chinese, and in an English phrase without phrases inside.
  const flat = children.every(({ upos }) => upos !== undefined);
  const headIsLast = category === "nominal" && (language === "zh" || (language === "en" && flat));
  const ordered = headIsLast ? children.toReversed() : children;
  for (const test of [...HEAD_RULES[category], isContent]) {
    const child = ordered.find(test);
    if (child) return child.head;
  }
  return ordered[0]?.head;
}
