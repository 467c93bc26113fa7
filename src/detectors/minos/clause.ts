/** A guess at a verb's clause from punctuation and conjunctions. The boundaries are our choice. */
import { isFiniteVerb } from "../../document/agreement.js";
import type { Word } from "./words.js";

const REACH = { back: 15, forward: 9 };

const isRelative = ({ features }: Word): boolean => features.PronType?.includes("Rel") ?? false;
const opensClause = (word: Word): boolean => word.upos === "SCONJ" || isRelative(word);
const isBarrier = (word: Word): boolean =>
  isFiniteVerb(word) || word.upos === "SCONJ" || [";", "—", "–"].includes(word.form);

/** Where a parenthesis or an inserted clause that ends at `end` began, or else `end` itself. */
function insertionStart(words: readonly Word[], end: number): number {
  const { form } = words[end]!;
  if (form !== ")" && form !== ",") return end;
  const start = words.findLastIndex((it, at) => at < end && it.form === (form === ")" ? "(" : ","));
  if (start < 0) return end;
  return form === ")" || words.slice(start + 1, start + 3).some(opensClause) ? start : end;
}

function before(words: readonly Word[], verb: number): number[] {
  const found: number[] = [];
  for (let at = verb - 1; at >= 0 && found.length < REACH.back; at--) {
    at = insertionStart(words, at);
    if (isBarrier(words[at]!)) break;
    found.push(at);
    if (isRelative(words[at]!)) break;
  }
  return found;
}

function after(words: readonly Word[], verb: number): number[] {
  const found: number[] = [];
  for (let at = verb + 1; at < words.length && found.length < REACH.forward; at++) {
    const word = words[at]!;
    if (isBarrier(word) || isRelative(word) || word.form === ",") break;
    found.push(at);
  }
  // What follows "i" belongs to the next verb, if there is one.
  const next = words[verb + found.length + 1];
  const conjunction = found.findLastIndex((at) => words[at]!.upos === "CCONJ");
  return next && isFiniteVerb(next) && conjunction >= 0 ? found.slice(0, conjunction) : found;
}

/** The indices of the words where a verb's subject could be. */
export function clauseOf(words: readonly Word[], verb: number): number[] {
  return [...before(words, verb), ...after(words, verb)];
}
