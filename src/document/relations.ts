import type { Role, Token } from "./model.js";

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

const ROLE_OF_CASE = new Map<string | undefined, Role>([
  ["Nom", "subject"],
  ["Acc", "object"],
  ["Dat", "indirect-object"],
]);
const PREMODIFIERS = new Set<string | undefined>(["ADJ", "DET", "NUM"]);

/** Where there is no syntax, the role that a noun's case suggests unless a preposition governs it. */
export function roleFromCase(tokens: readonly Token[], head: number): Role {
  let before = head - 1;
  while (PREMODIFIERS.has(tokens[before]?.upos)) before--;
  if (tokens[before]?.upos === "ADP") return "other";
  return ROLE_OF_CASE.get(tokens[head]!.features?.Case) ?? "other";
}

/** A topic counts, since in Japanese and Chinese it is most often the subject too. */
export function isSubject({ role }: { readonly role: Role }): boolean {
  return role === "subject" || role === "topic";
}
