import type { Role } from "../document/model.js";
import { UNSPACED_LETTER } from "../languages/script.js";
import { type Casebook, type JoinedRun, type Traits, wordsOf } from "./casebook.js";
import { type Kind, kindOf } from "./kinds.js";
import { rankingOf } from "./ranking.js";

/** One zero of one run. docs/errors.md describes the columns. */
export interface ErrorRow extends Traits {
  readonly id: string;
  readonly kind: Kind;
  readonly document: string;
  readonly genre: string;
  readonly language: string;
  readonly candidates: number;
  readonly predicate: string | null;
  readonly prediction: string | null;
  readonly predictionRole: Role | null;
  readonly predictionDistance: number | null;
  readonly gold: string | null;
  /** Of the prediction. Null for a rule. */
  readonly probability: number | null;
  /** Of the best right candidate, from 1. */
  readonly goldRank: number | null;
  /** The zero's sentence, with Ø in the gap. */
  readonly context: string;
  readonly corpus: string;
  readonly split: string;
  readonly setting: string;
  readonly run: string;
}

/** The row of the case at `at`, which `run` must have tried. */
export function rowOf(book: Casebook, run: JoinedRun, at: number): ErrorRow {
  const [zero, attempt] = [book.cases[at]!, run.attempts[at]!];
  const text = book.texts[zero.text]!;
  const words = text.sentences[zero.sentence]!;
  const ranking = rankingOf(zero, attempt, run.scoreKind);
  const chosen = zero.phrases[attempt.chosen ?? -1];
  const goldAt = ranking.findIndex(({ index }) => zero.phrases[index]!.verdict === "correct");
  return {
    id: zero.id,
    kind: kindOf(zero, attempt),
    document: text.document,
    genre: text.genre,
    language: text.language,
    ...zero.traits,
    candidates: ranking.length,
    predicate: words[zero.predicate ?? -1]?.trimEnd() ?? null,
    prediction: chosen ? wordsOf(text, chosen) : null,
    predictionRole: chosen?.role ?? null,
    predictionDistance: chosen ? zero.sentence - chosen.sentence : null,
    gold: zero.gold && wordsOf(text, zero.gold),
    probability: ranking.find(({ index }) => index === attempt.chosen)?.probability ?? null,
    goldRank: goldAt < 0 ? null : goldAt + 1,
    context: words.toSpliced(zero.position, 0, gapIn(words, zero.position)).join("").trimEnd(),
    corpus: book.corpus,
    split: attempt.split,
    setting: run.setting,
    run: run.name,
  };
}

/** Ø, spaced as the words around it are. */
export function gapIn(words: readonly string[], position: number): string {
  const spaced =
    words[position - 1]?.endsWith(" ") ?? !words.some((it) => UNSPACED_LETTER.test(it));
  return spaced ? "Ø " : "Ø";
}

/** The indices of the cases that `run` tried. */
export function triedBy({ attempts }: JoinedRun): number[] {
  return [...attempts.keys()].filter((at) => attempts[at]);
}
