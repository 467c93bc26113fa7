import type { Dependency, Features, Sentence, Token } from "../../document/model.js";
import { errorAt } from "../../support/errors.js";
import { findCycle } from "../graphs.js";
import { type Block, commentValue, miscValue, type Row } from "./blocks.js";

type Writable<T> = { -readonly [K in keyof T]: T[K] };

/** A file has few distinct FEATS, so tokens share one object for each. */
export type FeatureCache = Map<string, Features>;

function featuresOf({ feats, line }: Row, cache: FeatureCache, file: string): Features {
  let features = cache.get(feats);
  if (!features) {
    const pairs = feats.split("|").map((pair) => pair.split("="));
    const odd = pairs.find((pair) => pair.length < 2);
    if (odd) throw errorAt(file, line, `FEATS must hold Name=Value pairs, not ${odd[0]}`);
    features = Object.fromEntries(pairs.map(([name, ...value]) => [name!, value.join("=")]));
    cache.set(feats, features);
  }
  return features;
}

function dependencyOf(row: Row, words: number, file: string): Dependency | undefined {
  // Files without syntax write either of these.
  if (row.head === "_" || (row.head === "0" && row.deprel === "_")) return undefined;
  const head = Number(row.head);
  if (!Number.isInteger(head) || head < 0 || head > words) {
    throw errorAt(file, row.line, `HEAD must be from 0 to ${words}, not ${row.head}`);
  }
  return { head: head - 1, relation: row.deprel };
}

const valueOf = (cell: string): string | undefined => (cell === "_" ? undefined : cell);
const hasSpaceAfter = (row: Row): boolean => miscValue(row.misc, "SpaceAfter") !== "No";

/** Words that spell their range (`zrobił` + `em`) stay joined; others (`de` + `el`) stand apart. */
function spaceRange(row: Row, tokens: Writable<Token>[], file: string): void {
  const [first, last] = row.id.split("-").map(Number) as [number, number];
  if (last > tokens.length) throw errorAt(file, row.line, `${row.id} runs past the last word`);
  const words = tokens.slice(first - 1, last);
  const apart = words.map((word) => word.form).join("") !== row.form;
  for (const word of words) word.spaceAfter = apart;
  words.at(-1)!.spaceAfter = hasSpaceAfter(row);
}

export function readSentence(block: Block, cache: FeatureCache, file: string): Sentence {
  const words = block.rows.filter((row) => row.kind === "word");
  if (words.length === 0) throw errorAt(file, block.rows[0]!.line, "the sentence has no words");
  const tokens = words.map((row) => {
    // One literal gives all tokens one shape, which is faster and smaller.
    const token: Writable<Token> = {
      form: row.form,
      spaceAfter: hasSpaceAfter(row),
      lemma: valueOf(row.lemma),
      upos: valueOf(row.upos),
      xpos: valueOf(row.xpos),
      features: row.feats === "_" ? undefined : featuresOf(row, cache, file),
      dependency: dependencyOf(row, words.length, file),
    };
    const text = miscValue(row.misc, "PlainText");
    if (text !== undefined) token.text = text;
    return token;
  });
  for (const row of block.rows) if (row.kind === "range") spaceRange(row, tokens, file);
  const cycle = findCycle(tokens.map((token) => token.dependency?.head ?? -1));
  if (cycle !== undefined) throw errorAt(file, words[cycle]!.line, "the HEAD column forms a cycle");
  const id = commentValue(block, "sent_id");
  const parenthetical = commentValue(block, "parenthetical") === "yes";
  return { ...(id && { id }), tokens, ...(parenthetical && { parenthetical }) };
}
