import type { Run } from "../records/store.js";
import { InputError } from "../support/errors.js";
import { countOf } from "./labels.js";
import { chooseSplit, hasSplit, PAPER_SETTING, type Pool, poolRuns, splitsOf } from "./pools.js";

/** What a figure or table shows of the runs it was given, and notes that count the rest. */
export interface Selection {
  readonly pools: readonly Pool[];
  readonly leftOut: readonly string[];
}

export function selectAll(runs: readonly Run[]): Selection {
  const pools = poolRuns(runs);
  if (pools.length === 0) throw new InputError("there are no runs to show");
  return { pools, leftOut: [] };
}

/** Keeps the pools that pass `keep`. `others` completes "2 runs …", as in `without epochs`. */
export function narrow(
  { pools, leftOut }: Selection,
  keep: (pool: Pool) => boolean,
  others: string,
): Selection {
  const dropped = pools.filter((pool) => !keep(pool)).flatMap(({ runs }) => runs);
  const count = `${countOf(dropped.length, "run")} ${others}`;
  if (!pools.some(keep)) throw new InputError(`nothing to show: there is nothing but ${count}`);
  const note = dropped.length ? [`Not shown: ${count}.`] : [];
  return { pools: pools.filter(keep), leftOut: [...leftOut, ...note] };
}

export function inPaperSetting({ record }: Pool): boolean {
  return record.config.setting === PAPER_SETTING;
}

export function selectPaperSetting(runs: readonly Run[]): Selection {
  return narrow(selectAll(runs), inPaperSetting, `in a setting other than ${PAPER_SETTING}`);
}

/** One split if it is named, else all that the runs have. */
export function selectSplits(
  runs: readonly Run[],
  split?: string,
): Selection & { splits: string[] } {
  const all = selectAll(runs);
  if (split === undefined) return { ...all, splits: splitsOf(all.pools) };
  return { ...onSplit(all, split), splits: [split] };
}

export function onSplit(selection: Selection, wanted?: string): Selection & { split: string } {
  const split = chooseSplit(selection.pools, wanted);
  return { ...narrow(selection, (pool) => hasSplit(pool, split), `not scored on ${split}`), split };
}
