/** Tables 1, 3 and 4 of Kaczmarek and Marcińczuk (2017) from our runs, and the paired test. */
import { type CountsByDocument, pairedDifference } from "../../metrics/bootstrap.js";
import { clusterScores } from "../../metrics/clusters.js";
import { metricScores } from "../../metrics/fractions.js";
import type { Scores } from "../../metrics/resolution.js";
import { countsByDocument } from "../../records/predictions.js";
import type { Run } from "../../records/store.js";
import { CEILING_NOTE, intervalNote } from "../labels.js";
import { predictionsOf, resultOf } from "../pools.js";
import { CEILING_COLUMN, F_COLUMN } from "../results-table.js";
import type { Column, Row, Table } from "../table.js";
import { published, PUBLISHED_NOTE } from "./published.js";
import { counterpart, EASIER_COPY, type PolishRow, polishRows, ROW_COLUMNS } from "./rows.js";

const PARTS = [
  ["precision", "Precision", "P"],
  ["recall", "Recall", "R"],
  ["f1", "F1", "F"],
] as const;

const METRICS = [
  ["muc", "MUC"],
  ["bcub", "B³"],
  ["ceafe", "CEAF-e"],
] as const;

function scoreColumns(key: string, label: string): Column[] {
  return PARTS.map(([, suffix, letter]) => {
    return { key: key + suffix, label: `${label} ${letter}`.trim(), format: "percent" };
  });
}

function scoreCells(key: string, scores: Scores | undefined): Row {
  return Object.fromEntries(PARTS.map(([part, suffix]) => [key + suffix, scores?.[part] ?? null]));
}

/** Table 1: how many links lead to a name from each type of mention. */
export function linkTypesTable(runs: readonly Run[]): Table {
  const { rows, scope, notes } = polishRows(runs);
  const { table1 } = published();
  return {
    title: `Table 1, links by type: ${scope}`,
    notes: [PUBLISHED_NOTE, ...notes.filter((note) => note === EASIER_COPY)],
    columns: [
      { key: "type", label: "Link to a name from" },
      { key: "links", label: "Ours" },
      { key: "published", label: "Published" },
    ],
    rows: Object.entries(rows[0]!.details[0]!.links).map(([type, links]) => {
      return { type, links, published: table1[type] };
    }),
  };
}

/** Table 3: MUC, B³, CEAF-e and their mean, over names, chained mentions and zeros. */
export function conllTable(runs: readonly Run[]): Table {
  const { rows, scope, notes } = polishRows(runs);
  const { table3 } = published();
  const cellsOf = (row: PolishRow): Row => {
    const ours = clusterScores(row.details.map(({ metrics }) => metrics));
    const theirs = counterpart(table3, row);
    const metrics = METRICS.flatMap(([key]) => [
      scoreCells(key, ours[key]),
      scoreCells(`${key}Published`, theirs?.[key]),
    ]);
    const means = { conll: ours.conll, conllPublished: theirs?.conll ?? null };
    return Object.assign({ ...row.cells, ...means }, ...metrics);
  };
  return {
    title: `Table 3, CoNLL scores: ${scope}`,
    notes: [
      "Names and zeros outside every chain count as clusters of one.",
      PUBLISHED_NOTE,
      ...notes,
    ],
    columns: [
      ...ROW_COLUMNS,
      ...METRICS.flatMap(([key, label]) => scoreColumns(key, label)),
      { key: "conll", label: "CoNLL", format: "percent" },
      { key: "conllPublished", label: "Published CoNLL", format: "percent" },
      ...METRICS.flatMap(([key]) => scoreColumns(`${key}Published`, "")).map((column) => {
        return { ...column, dataOnly: true };
      }),
    ],
    rows: rows.map(cellsOf),
  };
}

const linksZeros = ({ pool }: PolishRow): boolean => pool.record.config.system !== "no-zero-links";

/** Table 4: PARENT, which scores the links from zeros to named entities. */
export function parentTable(runs: readonly Run[]): Table {
  const { rows, scope, notes } = polishRows(runs);
  const { table4 } = published();
  return {
    title: `Table 4, PARENT scores: ${scope}`,
    notes: [PUBLISHED_NOTE, ...notes],
    columns: [
      ...ROW_COLUMNS,
      ...scoreColumns("parent", ""),
      ...scoreColumns("published", "Published"),
    ],
    rows: rows.filter(linksZeros).map((row) => ({
      ...row.cells,
      ...scoreCells("parent", metricScores(row.details.map(({ metrics }) => metrics.parent))),
      ...scoreCells("published", counterpart(table4, row)),
    })),
  };
}

/** The zeros that each system gets right, and its paired difference in F from `first-name`. */
export function firstNameTable(runs: readonly Run[]): Table {
  const { rows, scope, notes } = polishRows(runs);
  const counts = ({ pool }: PolishRow): CountsByDocument =>
    countsByDocument(predictionsOf(pool, "all"));
  const cellsOf = (row: PolishRow): Row => {
    const { precision, recall, f1, interval, ceiling } = resultOf(row.pool, "all");
    const baseline = rows.find(
      ({ setting, pool }) => setting === row.setting && pool.record.config.system === "first-name",
    );
    const paired =
      baseline && baseline !== row ? pairedDifference(counts(row), counts(baseline)) : undefined;
    return {
      ...{ ...row.cells, precision, recall, f1, f1Low: interval[0], f1High: interval[1], ceiling },
      ...{ difference: paired?.difference, low: paired?.interval[0], high: paired?.interval[1] },
    };
  };
  const pools = rows.map(({ pool }) => pool);
  return {
    title: `Zeros linked to a right mention: ${scope}`,
    notes: [intervalNote("Brackets", pools), CEILING_NOTE, ...notes],
    columns: [
      ...ROW_COLUMNS,
      { key: "precision", label: "P", format: "percent" },
      { key: "recall", label: "R", format: "percent" },
      F_COLUMN,
      {
        key: "difference",
        label: "F minus first-name's",
        format: "difference",
        interval: ["low", "high"],
      },
      CEILING_COLUMN,
    ],
    rows: rows.filter(linksZeros).map(cellsOf),
  };
}
