import type { Constituent, Role } from "../document/model.js";
import type { XmlElement } from "./xml.js";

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

export function roleOf(element: XmlElement): Role {
  return ROLES.get(element.attributes.func) ?? "other";
}

export function categoryOf(element: XmlElement): Constituent["category"] {
  return CATEGORIES.get(element.name) ?? "other";
}

/** The head among an element's children, which must all hold words. */
export function headChild(name: string, children: readonly XmlElement[]): XmlElement | undefined {
  for (const names of HEAD_RULES.get(name) ?? []) {
    const matches = children.filter((child) => names.includes(child.name));
    // In "ha sido visto" the last verb carries the meaning.
    if (matches.length > 0) return name === "grup.verb" ? matches.at(-1) : matches[0];
  }
  return children.find((child) => child.name !== "f") ?? children[0];
}

/** The verb that agrees with a clause's subject: the first of its verb group. */
export function agreeingVerb(clause: XmlElement): XmlElement | undefined {
  const named = (names: readonly string[]): XmlElement | undefined =>
    clause.children.find((child) => names.includes(child.name));
  const next = named(["v"]) ?? named(["grup.verb"]) ?? named(VERB_GROUPS) ?? named(["S"]);
  return next === undefined || next.name === "v" ? next : agreeingVerb(next);
}
