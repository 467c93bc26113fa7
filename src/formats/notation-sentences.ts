// Builds the sentences of one line of notation: tokens, phrases with heads, zeros with predicates.
import type { Phrase, Token, Zero } from "../document/model.js";
import { compareSpans } from "../document/text.js";
import type { WordOrder } from "../languages/word-order.js";
import { range } from "../support/collections.js";
import { hasSpaceAfter, isWordLike, sentenceEnds } from "./notation-layout.js";
import type { Fail, Item, Label } from "./notation-marks.js";

export interface MarkedSentence {
  readonly tokens: readonly Token[];
  readonly phrases: readonly { readonly phrase: Phrase; readonly entity?: string }[];
  readonly zeros: readonly {
    readonly zero: Zero;
    readonly entities: readonly string[];
    readonly at: number;
  }[];
}

interface OpenPhrase {
  readonly start: number;
  readonly children: Phrase[];
  head?: number;
}

interface Gap {
  readonly position: number;
  readonly at: number;
  readonly label: Label;
  predicate?: number;
}

/** A phrase's own content word, or else the head of a phrase inside it, as in a coordination. */
function defaultHead(tokens: readonly Token[], open: OpenPhrase, order: WordOrder): number {
  const own = range(open.start, tokens.length).filter(
    (index) => !open.children.some(({ start, end }) => start <= index && index < end),
  );
  const words = own.filter((index) => isWordLike(tokens[index]!.form));
  const content = words.filter((index) => {
    const { form } = tokens[index]!;
    return !order.functionWords.has(form.toLowerCase()) && !/^[\p{N}.,]+$/u.test(form);
  });
  const choices = [content, open.children.map(({ head }) => head), words, own];
  return choices.find((indices) => indices.length > 0)!.at(order.headLast ? -1 : 0)!;
}

/** The nearest word on the side where the verb is expected, or else on the other side. */
function defaultPredicate(
  tokens: readonly Token[],
  gap: Gap,
  order: WordOrder,
): number | undefined {
  const words = range(0, tokens.length).filter((index) => isWordLike(tokens[index]!.form));
  const before = words.filter((index) => index < gap.position).at(-1);
  const after = words.find((index) => index >= gap.position);
  const follows = order.verbFirst || gap.label.role?.endsWith("object");
  return follows ? (before ?? after) : (after ?? before);
}

function ownerOf(predicate: number, gaps: readonly Gap[], order: WordOrder): Gap | undefined {
  const free = gaps.filter((gap) => gap.predicate === undefined);
  const before = free.filter(({ position }) => position <= predicate).at(-1);
  const after = free.find(({ position }) => position > predicate);
  return order.verbFirst && before?.position !== predicate ? (after ?? before) : (before ?? after);
}

/** The sentences of a line, numbered from `firstSentence`. */
export function sentencesOf(
  items: readonly Item[],
  firstSentence: number,
  order: WordOrder,
  fail: Fail,
): MarkedSentence[] {
  return sentenceEnds(items).map((end, offset, ends) => {
    const sentence = firstSentence + offset;
    const tokens: Token[] = [];
    const phrases: { phrase: Phrase; entity?: string }[] = [];
    const gaps: Gap[] = [];
    const predicates: { index: number; at: number }[] = [];
    const stack: OpenPhrase[] = [];

    const close = (at: number, { entities, role = "other", nameType }: Label): void => {
      const open = stack.pop()!;
      const { start, children } = open;
      if (start === tokens.length) fail(at, "these brackets hold no word");
      if (children[0]?.start === start && children[0].end === tokens.length) {
        fail(at, "two pairs of brackets hold the same words");
      }
      const head = open.head ?? defaultHead(tokens, open, order);
      const span = { sentence, start, end: tokens.length, head };
      const phrase: Phrase = { ...span, role, ...(nameType && { nameType }) };
      stack.at(-1)?.children.push(phrase);
      phrases.push({ phrase, entity: entities[0] });
    };

    for (const index of range(ends[offset - 1] ?? 0, end)) {
      const item = items[index]!;
      if (item.kind === "word") {
        tokens.push({ form: item.form, spaceAfter: hasSpaceAfter(items, index, item.form) });
      } else if (item.kind === "open") {
        stack.push({ start: tokens.length, children: [] });
      } else if (item.kind === "close") {
        close(item.at, item.label);
      } else if (item.kind === "zero") {
        gaps.push({ position: tokens.length, at: item.at, label: item.label });
      } else if (item.kind === "head") {
        if (stack.at(-1)!.head !== undefined) fail(item.at, "this phrase already has a head");
        stack.at(-1)!.head = tokens.length;
      } else if (item.kind === "predicate") {
        predicates.push({ index: tokens.length, at: item.at });
      }
    }

    for (const { index, at } of predicates) {
      const gap = ownerOf(index, gaps, order);
      (gap ?? fail(at, "^ marks a predicate, but no zero of its sentence lacks one")).predicate =
        index;
    }
    const zeros = gaps.map((gap) => {
      const { position, at, label } = gap;
      const predicate =
        gap.predicate ??
        defaultPredicate(tokens, gap, order) ??
        fail(at, "this zero's sentence has no word");
      const role = label.role ?? "subject";
      const zero: Zero = { sentence, position, marking: "leaf", predicate, role };
      return { zero, entities: label.entities, at };
    });
    return { tokens, phrases: phrases.sort((a, b) => compareSpans(a.phrase, b.phrase)), zeros };
  });
}
