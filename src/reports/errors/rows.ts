/** One row for each zero of a run. */
import type { Referent, Role } from "../../document/model.js";
import { UNSPACED_LETTER } from "../../languages/script.js";
import { type Casebook, type JoinedRun, rankingOf, type Traits, wordsOf } from "./casebook.js";
import type { Outcome } from "./counting.js";
import { countsOfKind, type Kind, kindOf } from "./kinds.js";

/** One zero of one run. A value that does not apply, or that the corpus does not show, is null. */
export interface ErrorRow extends Traits {
  /** `DOCUMENT#3` for `zeros[3]`; `DOCUMENT@SENTENCE:POSITION` if only detected, with `~2` if twice. */
  readonly id: string;
  readonly kind: Kind;
  readonly document: string;
  readonly genre: string;
  readonly language: string;
  /** How many there were. */
  readonly candidates: number;
  readonly predicate: string | null;
  readonly prediction: string | null;
  readonly predictionRole: Role | null;
  /** In sentences. */
  readonly predictionDistance: number | null;
  /** What the run takes the zero to stand for. */
  readonly predictedPerson: string | null;
  readonly predictedNumber: string | null;
  readonly predictedGender: string | null;
  readonly predictedPronoun: string | null;
  /** Null unless both the corpus and the run give a person. */
  readonly personOutcome: "right" | "wrong" | null;
  /** The nearest earlier mention, but a noun phrase rather than a nearer possessive. */
  readonly gold: string | null;
  /** Of the prediction: a softmax over the candidates, or the system's own. Null for a rule. */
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

/** The number counts too, where the corpus gives it. */
function personOutcome(
  { goldPerson, goldNumber }: Traits,
  { person, number }: Referent,
): ErrorRow["personOutcome"] {
  if (goldPerson === null || person === undefined) return null;
  return goldPerson === `${person}` && (goldNumber ?? number) === number ? "right" : "wrong";
}

/** The row of the case at `at`, which `run` must have tried. */
export function rowOf(book: Casebook, run: JoinedRun, at: number): ErrorRow {
  const [zero, attempt] = [book.cases[at]!, run.attempts[at]!];
  const text = book.texts[zero.text]!;
  const words = text.sentences[zero.sentence]!;
  const ranking = rankingOf(zero, attempt, run.scoreKind);
  const chosen = zero.phrases[attempt.chosen ?? -1];
  const goldAt = ranking.findIndex(({ index }) => zero.phrases[index]!.verdict === "correct");
  const { predicted = {} } = attempt;
  return {
    id: zero.id,
    kind: kindOf(zero, attempt),
    document: text.document,
    genre: text.genre,
    language: text.language,
    ...zero.traits,
    predictedPerson: predicted.person?.toString() ?? null,
    predictedNumber: predicted.number ?? null,
    predictedGender: predicted.gender ?? null,
    predictedPronoun: predicted.pronoun ?? null,
    personOutcome: personOutcome(zero.traits, predicted),
    candidates: ranking.length,
    predicate: words[zero.predicate ?? -1]?.trimEnd() ?? null,
    prediction: chosen ? wordsOf(text, chosen) : null,
    predictionRole: chosen?.role ?? null,
    predictionDistance: chosen ? zero.sentence - chosen.sentence : null,
    gold: zero.gold && wordsOf(text, zero.gold),
    probability: ranking.find(({ index }) => index === attempt.chosen)?.probability ?? null,
    goldRank: goldAt < 0 ? null : goldAt + 1,
    context: withGap(words, zero.position),
    corpus: book.corpus,
    split: attempt.split,
    setting: run.setting,
    run: run.name,
  };
}

const WORD_END = /[\p{L}\p{M}\p{N}]$/u;
const WORD_START = /^[\p{L}\p{N}\p{Ps}¿¡]/u;

/** The spaces that Ø needs on each side: it may touch punctuation, but no word of a spaced script. */
export function gapSpaces(words: readonly string[], position: number): [string, string] {
  const [last, next] = [words[position - 1], words[position]];
  const isFree = last?.endsWith(" ");
  if (!isFree && words.some((it) => UNSPACED_LETTER.test(it))) return ["", ""];
  if (isFree || last === undefined) return ["", next === undefined ? "" : " "];
  const opens = WORD_START.test(next ?? "");
  return [WORD_END.test(last) || !opens ? " " : "", opens ? " " : ""];
}

function withGap(words: readonly string[], position: number): string {
  return words.toSpliced(position, 0, gapSpaces(words, position).join("Ø")).join("").trimEnd();
}

/** The indices of the cases that `run` tried. */
export function triedBy({ attempts }: JoinedRun): number[] {
  return [...attempts.keys()].filter((at) => attempts[at]);
}

export function outcomeOfRow({ id, document, kind, prediction }: ErrorRow): Outcome {
  return { id, document, counts: countsOfKind(kind, prediction !== null) };
}
