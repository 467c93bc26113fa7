import type { Corpus } from "../corpora/corpus.js";
import type { Run } from "../records/store.js";
import { sweepFor } from "./casebook.js";
import { type JoinOptions, joinRuns, joinZero, type ZeroChoice } from "./join.js";
import { type ErrorRow, rowOf, triedBy } from "./rows.js";
import { zeroMarkup, zeroText } from "./views/zero.js";

/** One row for each zero of each run, in text order. `toFrame` makes a danfo frame of them. */
export function errorRows(
  runs: Run | readonly Run[],
  corpus: Corpus,
  { split }: JoinOptions = {},
): ErrorRow[] {
  const book = joinRuns(runs, corpus, { split });
  return book.runs.flatMap((run) => triedBy(run).map((at) => rowOf(book, run, at)));
}

export interface ZeroViewOptions {
  /** Runs of a sweep, which add each candidate's rank at each layer. */
  readonly sweep?: readonly Run[];
}

/** One zero in its context, with the gold, the prediction and every candidate's score. */
export function zeroView(
  run: Run,
  corpus: Corpus,
  zero: ZeroChoice,
  { sweep = [] }: ZeroViewOptions = {},
): { html: string; text: string } {
  const book = joinZero([run, ...sweep], corpus, zero);
  const own = book.runs[0]!;
  return {
    html: zeroMarkup(book, own, 0, sweepFor(book, own)).html,
    text: zeroText(rowOf(book, own, 0)),
  };
}
