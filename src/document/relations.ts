import type { Role } from "./model.js";

/** The Universal Dependencies relation that stands for each role. */
export const RELATION_OF_ROLE: Readonly<Record<Role, string>> = {
  subject: "nsubj",
  object: "obj",
  "indirect-object": "iobj",
  topic: "dislocated",
  other: "dep",
};

const ROLES = new Map(
  Object.entries(RELATION_OF_ROLE).map(([role, relation]) => [relation, role as Role]),
);

/** `nsubj` for `nsubj:pass`. */
export function baseRelation(relation: string): string {
  const colon = relation.indexOf(":");
  return colon < 0 ? relation : relation.slice(0, colon);
}

export function roleOfRelation(relation: string): Role {
  return ROLES.get(baseRelation(relation)) ?? "other";
}
