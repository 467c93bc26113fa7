import { f1Interval, type Interval } from "../metrics/bootstrap.js";
import { type Counts, totalCounts } from "../metrics/resolution.js";
import { groupBy } from "../support/collections.js";
import { countsOfOutcome, KINDS } from "./kinds.js";
import type { ErrorRow } from "./rows.js";

/** With fewer, even a run that wins on every document has p > 0.05 in an exact sign test. */
export const FEWEST_DOCUMENTS = 6;

/** What a slice of null values is called. */
const NONE = "(none)";

/** The lowest value of each band, for the columns that have too many values to list. */
const BANDS = new Map<string, readonly number[]>([
  ["distance", [0, 1, 2, 3]],
  ["predictionDistance", [0, 1, 2, 3]],
  ["candidates", [0, 1, 6, 11, 21, 31]],
  ["goldRank", [1, 2, 3, 4, 6]],
]);
const PROBABILITY_BANDS = 5;

function bandOf(column: string, value: number): string {
  if (column === "probability") {
    const band = Math.min(PROBABILITY_BANDS - 1, Math.floor(value * PROBABILITY_BANDS));
    return [band, band + 1].map((edge) => (edge / PROBABILITY_BANDS).toFixed(1)).join("–");
  }
  const edges = BANDS.get(column) ?? [];
  const at = edges.findLastIndex((edge) => edge <= value);
  const [low, next] = [edges[at], edges[at + 1]];
  if (low === undefined) return String(value);
  return next === undefined ? `${low}+` : next === low + 1 ? `${low}` : `${low}–${next - 1}`;
}

/** The name of the slice of `column` that a row is in. */
export function sliceName(row: ErrorRow, column: string): string {
  const value: unknown = row[column as keyof ErrorRow];
  return typeof value === "number" ? bandOf(column, value) : String(value ?? NONE);
}

const collator = new Intl.Collator("en", { numeric: true });

/** Rows by slice: kinds in their usual order, other names in natural order, and null last. */
export function slicesOf<Row extends ErrorRow>(
  rows: readonly Row[],
  column: string,
): [name: string, rows: Row[]][] {
  const place = (name: string): number =>
    column === "kind" ? KINDS.findIndex((kind) => kind === name) : Number(name === NONE);
  return [...groupBy(rows, (row) => sliceName(row, column))].sort(
    ([a], [b]) => place(a) - place(b) || collator.compare(a, b),
  );
}

export function countRows(rows: readonly ErrorRow[]): Counts {
  return totalCounts(
    rows.map((row) => countsOfOutcome(row.kind, row.gold !== null, row.prediction !== null)),
  );
}

export function countRowsByDocument(rows: readonly ErrorRow[]): Map<string, Counts> {
  const documents = [...groupBy(rows, ({ document }) => document)];
  return new Map(documents.map(([document, own]) => [document, countRows(own)]));
}

/** The 95% interval of F. One document has none, since documents are what is resampled. */
export function intervalOfRows(rows: readonly ErrorRow[]): Interval | null {
  const documents = [...countRowsByDocument(rows).values()];
  return documents.length > 1 ? f1Interval(documents) : null;
}
