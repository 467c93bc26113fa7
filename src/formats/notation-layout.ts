// Where the text of a line of notation has its spaces and its sentence ends.
import { type Item, UNSPACED } from "./notation-marks.js";

const OPENING = /^[\p{Ps}\p{Pi}¿¡]/u;
const CLOSING = /^[\p{Pe}\p{Pf}.,;:!?…،؛؟]/u;
const TERMINATOR = /^[.!?…؟。！？]/u;
const QUOTE_OR_BRACKET = /^[\p{Pe}\p{Pf}"']/u;

export const isWordLike = (form: string): boolean => /[\p{L}\p{N}]/u.test(form);

function nextWord(items: readonly Item[], index: number): { form?: string; gap: Item[] } {
  const gap: Item[] = [];
  for (let next = index + 1; next < items.length; next++) {
    const item = items[next]!;
    if (item.kind === "word") return { form: item.form, gap };
    gap.push(item);
  }
  return { gap };
}

/** Whether a space follows the word at `index`, once the spaces that set a zero off are gone. */
export function hasSpaceAfter(items: readonly Item[], index: number, form: string): boolean {
  const { form: next, gap } = nextWord(items, index);
  if (next === undefined) return !UNSPACED.test(form);
  const spaces = gap.filter(({ kind }) => kind === "space").length;
  if (spaces === 0 || !gap.some(({ kind }) => kind === "zero")) return spaces > 0;
  if (UNSPACED.test(form) || UNSPACED.test(next)) return false;
  const zero = gap.findIndex(({ kind }) => kind === "zero");
  const before = gap.slice(0, zero).some(({ kind }) => kind === "space");
  if (!before) return !OPENING.test(form) && form !== '"' && form !== "—";
  return spaces > 1 || !CLOSING.test(next);
}

/** After an abbreviation or a quoted question, the sentence goes on in lower case. */
function startsSentence(items: readonly Item[], index: number): boolean {
  for (let next = index; next < items.length; next++) {
    const item = items[next]!;
    if (item.kind === "zero" || item.kind === "open") return true;
    if (item.kind !== "word") continue;
    if (CLOSING.test(item.form)) return false;
    if (isWordLike(item.form)) return !/^\p{Ll}/u.test(item.form);
  }
  return false;
}

/** The offsets in `items` at which sentences end. None ends inside brackets. */
export function sentenceEnds(items: readonly Item[]): number[] {
  const ends: number[] = [];
  let depth = 0;
  let hasWord = false;
  let terminator: string | undefined;
  items.forEach((item, index) => {
    if (item.kind === "open") depth++;
    if (item.kind === "close") depth--;
    if (item.kind === "word") {
      hasWord ||= isWordLike(item.form);
      if (depth === 0 && !item.escaped && TERMINATOR.test(item.form)) terminator = item.form;
      else if (!QUOTE_OR_BRACKET.test(item.form)) terminator = undefined;
    } else {
      terminator = undefined;
    }
    if (terminator === undefined || !hasWord) return;
    const next = items[index + 1];
    if (next?.kind === "word" && (QUOTE_OR_BRACKET.test(next.form) || TERMINATOR.test(next.form))) {
      return;
    }
    const apart = UNSPACED.test(terminator) || next?.kind === "space" || next?.kind === "zero";
    if (apart && startsSentence(items, index + 1)) {
      ends.push(index + 1);
      hasWord = false;
    }
  });
  return [...ends, items.length];
}
