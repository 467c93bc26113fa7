import { SAMPLE_NAMES } from "../corpora/sample.js";
import { CEILING_NOTE } from "../figures/labels.js";
import { distinct, groupBy, sum } from "../support/collections.js";
import type { Column, Row, Table } from "../figures/table.js";
import { percentileInterval, resample } from "../metrics/bootstrap.js";
import { ceilingOf, ratio, scoresOf } from "../metrics/resolution.js";
import { InputError, unknownName } from "../support/errors.js";
import type { ErrorRow } from "./rows.js";
import { countRows, intervalOfRows, slicesOf } from "./slices.js";

export const SAMPLE_WARNING = "DEMONSTRATION: the sample is too small for findings.";

/** What a figure or table of these rows must say of their source. */
export function scopeOf(rows: readonly ErrorRow[]): { scope: string; warning?: string } {
  const all = (column: keyof ErrorRow): string =>
    distinct(rows.map((row) => row[column])).join(" and ");
  const run = byRun(rows).length === 1 ? `${all("run")}; ` : "";
  const isSample = rows.some(({ corpus }) => SAMPLE_NAMES.includes(corpus));
  return {
    scope: `${run}${all("corpus")}, ${all("split")}, setting ${all("setting")}`,
    warning: isSample ? SAMPLE_WARNING : undefined,
  };
}

/** `antecedent role` for `antecedentRole`. */
export function inWords(column: string): string {
  return column.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);
}

function byRun(rows: readonly ErrorRow[]): [string, ErrorRow[]][] {
  return [...groupBy(rows, ({ run }) => run)];
}

/** One line for each run in each slice. `measure` also gets all the rows of that run. */
function linesOf<Measures extends Row>(
  rows: readonly ErrorRow[],
  by: string,
  measure: (slice: ErrorRow[], all: ErrorRow[]) => Measures,
): (Measures & { slice: string; run: string; zeros: number })[] {
  if (!Array.isArray(rows)) throw new InputError("expected the array that errorRows returns");
  if (rows.length === 0) throw new InputError("there are no rows to slice");
  if (!Object.hasOwn(rows[0], by)) throw unknownName("column", String(by), Object.keys(rows[0]));
  const runs = byRun(rows);
  return slicesOf(rows, by).flatMap(([slice, members]) =>
    runs.flatMap(([run, all]) => {
      const own = members.filter((row) => row.run === run);
      return own.length ? [{ slice, run, zeros: own.length, ...measure(own, all) }] : [];
    }),
  );
}

/** A fraction for one run in one slice. One document gives no interval. */
export type Estimate = {
  readonly slice: string;
  readonly run: string;
  readonly zeros: number;
  readonly low: number | null;
  readonly high: number | null;
};

export function sliceScores(
  rows: readonly ErrorRow[],
  by: string,
): (Estimate & { hits: number; f1: number; ceiling: number })[] {
  return linesOf(rows, by, (own) => {
    const counts = countRows(own);
    const [low = null, high = null] = intervalOfRows(own) ?? [];
    return { hits: counts.hits, f1: scoresOf(counts).f1, low, high, ceiling: ceilingOf(counts) };
  });
}

export function sliceShares(
  rows: readonly ErrorRow[],
  by: string,
): (Estimate & { share: number })[] {
  return linesOf(rows, by, (own, all) => {
    const inSlice = groupBy(own, ({ document }) => document);
    const documents = [...groupBy(all, ({ document }) => document)].map(([id, { length }]) => {
      return { part: inSlice.get(id)?.length ?? 0, whole: length };
    });
    const shareOf = (sample: typeof documents): number =>
      ratio(sum(sample.map(({ part }) => part)), sum(sample.map(({ whole }) => whole)));
    const [low = null, high = null] =
      documents.length > 1 ? percentileInterval(resample(documents, shareOf)) : [];
    return { share: shareOf(documents), low, high };
  });
}

export const INTERVALS = "are 95% bootstrap intervals over documents.";

function sliceColumns(rows: readonly ErrorRow[], by: string): Column[] {
  return [
    { key: "slice", label: inWords(by) },
    { key: "run", label: "Run", dataOnly: byRun(rows).length === 1 },
    { key: "zeros", label: "Zeros" },
  ];
}

function framed(rows: readonly ErrorRow[], title: string, ...notes: string[]): Partial<Table> {
  const { scope, warning } = scopeOf(rows);
  return {
    title: `${title}: ${scope}`,
    notes: [...(warning ? [warning] : []), `Brackets ${INTERVALS}`, ...notes],
  };
}

/** Counts and F for each value of a column, which may be one that you added to the rows. */
export function sliceTable(rows: readonly ErrorRow[], by: string): Table {
  return {
    rows: sliceScores(rows, by),
    ...framed(rows, `F by ${inWords(by)}`, CEILING_NOTE),
    columns: [
      ...sliceColumns(rows, by),
      { key: "hits", label: "Right" },
      { key: "f1", label: "F", format: "percent", interval: ["low", "high"] },
      { key: "ceiling", label: "Ceiling", format: "percent" },
    ],
  };
}

/** How the rows divide among the values of a column: by default, the kinds of error. */
export function shareTable(rows: readonly ErrorRow[], by = "kind"): Table {
  return {
    rows: sliceShares(rows, by),
    ...framed(rows, `Zeros by ${inWords(by)}`),
    columns: [
      ...sliceColumns(rows, by),
      { key: "share", label: "Share (%)", format: "percent", interval: ["low", "high"] },
    ],
  };
}
