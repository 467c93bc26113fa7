import type { Run } from "../records/store.js";
import { groupBy } from "../support/collections.js";
import { CEILING_NOTE, intervalNote, Labels, settingsNotes } from "./labels.js";
import { hasSplit, type Pool, poolRuns, resultOf, splitsOf } from "./pools.js";
import { selectSplits } from "./selection.js";
import type { Column, Table } from "./table.js";

/** What every row of scores says about where they come from. */
export type Scope = {
  readonly corpus: string;
  readonly split: string;
  readonly setting: string;
  readonly demonstration: boolean;
};

/** One configuration on one split, with its seeds pooled. Scores are fractions. */
export type ResultRow = Scope & {
  readonly system: string;
  readonly layers: string | null;
  /** What sets the row apart from the system as it comes, such as `dropout=0.2`; else empty. */
  readonly variant: string;
  /** How many runs were pooled. */
  readonly seeds: number;
  readonly zeros: number;
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  /** The ends of F's 95% interval. */
  readonly f1Low: number;
  readonly f1High: number;
  readonly ceiling: number;
};

export function scopeOf({ record: { corpus, config } }: Pool, split: string): Scope {
  const { name, demonstration } = corpus;
  return { corpus: name, split, setting: config.setting, demonstration };
}

/** Readers see only those that vary, since the title names the others. */
export function scopeColumns(labels: Labels, splits: readonly string[]): Column[] {
  return [
    { key: "corpus", label: "Corpus", dataOnly: labels.corpora.length === 1 },
    { key: "split", label: "Split", dataOnly: splits.length === 1 },
    { key: "setting", label: "Setting", dataOnly: labels.settings.length === 1 },
    { key: "demonstration", dataOnly: true },
  ];
}

export function titleOf(subject: string, labels: Labels, splits: readonly string[]): string {
  return [`${subject}: ${labels.scope(splits)}`, labels.demonstration].filter(Boolean).join(". ");
}

export function resultRow(pool: Pool, split: string, labels: Labels): ResultRow {
  const { system, layers } = pool.record.config;
  const { precision, recall, f1, interval, ceiling, zeros } = resultOf(pool, split);
  const what = { system, layers, variant: labels.variant(pool), seeds: pool.runs.length };
  const scores = { precision, recall, f1, f1Low: interval[0], f1High: interval[1], ceiling };
  return { ...scopeOf(pool, split), ...what, zeros, ...scores };
}

export const INTERVAL_NOTE = "Brackets: 95% bootstrap interval over documents.";

export const F_COLUMN: Column = {
  key: "f1",
  label: "F",
  format: "percent",
  interval: ["f1Low", "f1High"],
};

export const SCORE_COLUMNS: readonly Column[] = [
  { key: "precision", label: "P", format: "percent" },
  { key: "recall", label: "R", format: "percent" },
  F_COLUMN,
];

export const CEILING_COLUMN: Column = { key: "ceiling", label: "Ceiling", format: "percent" };

function rowsOf(pools: readonly Pool[], splits: readonly string[]): ResultRow[] {
  const labels = new Labels(pools);
  const corpora = groupBy(pools, ({ record }) => record.corpus.name).values();
  return [...corpora].flatMap((own) =>
    splits.flatMap((split) =>
      own.filter((pool) => hasSplit(pool, split)).map((pool) => resultRow(pool, split, labels)),
    ),
  );
}

export function resultRows(runs: readonly Run[]): ResultRow[] {
  const pools = poolRuns(runs);
  return rowsOf(pools, splitsOf(pools));
}

/** Precision, recall, F and the ceiling of each configuration, on one split or on all. */
export function resultsTable(runs: readonly Run[], { split }: { split?: string } = {}): Table {
  const { pools, leftOut, splits } = selectSplits(runs, split);
  const labels = new Labels(pools);
  const rows = rowsOf(pools, splits);
  return {
    title: titleOf("Results", labels, splits),
    notes: [intervalNote("Brackets", pools), CEILING_NOTE, ...settingsNotes(labels), ...leftOut],
    columns: [
      ...scopeColumns(labels, splits),
      { key: "system", label: "System" },
      { key: "variant", label: "Variant", dataOnly: !rows.some(({ variant }) => variant) },
      { key: "layers", label: "Layers", dataOnly: !rows.some(({ layers }) => layers) },
      { key: "seeds", label: "Runs" },
      { key: "zeros", label: "Zeros" },
      ...SCORE_COLUMNS,
      CEILING_COLUMN,
    ],
    rows,
  };
}
