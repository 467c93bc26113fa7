import type { Zero } from "../../document/model.js";
import { baseRelation, roleOfRelation } from "../../document/relations.js";
import { errorAt } from "../../support/errors.js";
import { edgesOf, type Row } from "./blocks.js";

const ARGUMENTS = new Set(["nsubj", "obj", "iobj"]);
const PREDICATES = new Set("root conj parataxis advcl acl ccomp xcomp csubj cop aux".split(" "));

/** Tells a dropped pronoun from, say, an elided verb, by UPOS and DEPS and never by its labels. */
export function isZero(row: Row): boolean {
  if (row.kind !== "empty") return false;
  const relations = edgesOf(row).map((edge) => baseRelation(edge.relation));
  if (row.upos === "PRON" || relations.some((relation) => ARGUMENTS.has(relation))) return true;
  return ["_", "X"].includes(row.upos) && !relations.some((relation) => PREDICATES.has(relation));
}

/** FORM, LEMMA and FEATS often spell out the dropped pronoun, so they are not read. */
export function readZero(row: Row, sentence: number, words: number, file: string): Zero {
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
  };
}
