/** An `entity` model on each corpus, beside its baselines. */
import { f1Interval } from "../../metrics/bootstrap.js";
import { ratio, scoresOf, totalCounts } from "../../metrics/resolution.js";
import {
  countDetections,
  countPredictions,
  countsWithInterval,
  isHit,
  type Prediction,
} from "../../records/predictions.js";
import type { Run } from "../../records/store.js";
import { groupBy } from "../../support/collections.js";
import { differenceBetween, differenceColumn, PAIRED_NOTE } from "../difference.js";
import { type Pool, poolRuns, predictionsOf } from "../pools.js";
import { F_COLUMN, INTERVAL_NOTE } from "../results-table.js";
import type { Column, Row, Table } from "../table.js";
import { baselinesOf, evaluatedIn, originNote, splitOf, UNMARKED_NOTE } from "./selection.js";

type Test = (traits: readonly string[]) => boolean;

const SLOTS: Readonly<Record<string, Test>> = {
  "subject (ガ)": (traits) => traits.includes("subject"),
  "object (ヲ)": (traits) => traits.includes("object"),
  "indirect object (ニ)": (traits) => traits.includes("indirect-object"),
};

/** All zeros; by role where there are all three; and without those that a parse gives away. */
function groupsOf(predictions: readonly Prediction[], isTestOnly: boolean): Record<string, Test> {
  const some = (test: Test): boolean => predictions.some(({ traits = [] }) => test(traits));
  const byRole = Object.values(SLOTS).every(some) && SLOTS;
  const unparsed = isTestOnly && {
    "predicate has no nsubj": ((it) => !it.includes("parsed-subject")) as Test,
  };
  return { all: () => true, ...byRole, ...unparsed };
}

function scoreCells(predictions: readonly Prediction[]): Row {
  const counts = countsWithInterval(predictions);
  const [f1Low, f1High] = counts.interval;
  return { f1: scoresOf(counts).f1, f1Low, f1High };
}

function comparisonCells(
  own: readonly Prediction[],
  name: string,
  other: readonly Prediction[],
): Row {
  const baselineF1 = scoresOf(countPredictions(other)).f1;
  return { baseline: name, baselineF1, ...differenceBetween(other, own) };
}

const BASELINE_COLUMNS: readonly Column[] = [
  { key: "baseline", label: "Baseline" },
  { key: "baselineF1", label: "Its F", format: "percent" },
  differenceColumn("Difference"),
];

function linkRows(pool: Pool, pools: readonly Pool[]): Row[] {
  const { corpus, config, splits } = pool.record;
  const split = splitOf(pool);
  const all = predictionsOf(pool, split);
  const groups = config.setting === "gold-azp" ? groupsOf(all, !splits.dev) : { all: () => true };
  return Object.entries<Test>(groups).flatMap(([zeros, test]) => {
    const own = all.filter(({ traits = [] }) => test(traits));
    const keyOf = ({ document, zero }: Prediction): string => `${zero} ${document}`;
    const keys = new Set(own.map(keyOf));
    const key = own.filter(({ anaphoric }) => anaphoric).length / pool.runs.length;
    const row = { corpus: corpus.name, setting: config.setting, zeros, key, ...scoreCells(own) };
    const compared = baselinesOf(pool, pools).map((base) => {
      const other = predictionsOf(base, split).filter((it) => keys.has(keyOf(it)));
      return { ...row, ...comparisonCells(own, base.record.config.system, other) };
    });
    return compared.length > 0 ? compared : [row];
  });
}

export function linkingTable(runs: readonly Run[]): Table {
  const pools = poolRuns(runs);
  const shown = evaluatedIn(pools, ["gold-azp", "gold-zeros"]);
  return {
    title: "entity with gold syntax and gold zeros, on test",
    notes: [
      originNote(shown),
      "In gold-zeros a system must also tell which zeros are anaphoric; the rules answer them all.",
      INTERVAL_NOTE,
      PAIRED_NOTE,
    ],
    columns: [
      { key: "corpus", label: "Corpus" },
      { key: "setting", label: "Setting" },
      { key: "zeros", label: "Zeros" },
      { key: "key", label: "Anaphoric" },
      ...[F_COLUMN, ...BASELINE_COLUMNS],
    ],
    rows: shown.flatMap((pool) => linkRows(pool, pools)),
  };
}

function textRow(pool: Pool, pools: readonly Pool[]): Row {
  const split = splitOf(pool);
  const own = predictionsOf(pool, split);
  const found = [...groupBy(own, ({ document }) => document).values()].map(countDetections);
  const { precision, recall, f1 } = scoresOf(totalCounts(found));
  const [detectionLow, detectionHigh] = f1Interval(found);
  const shareWith = (trait: string, among: readonly Prediction[]): number =>
    ratio(among.filter(({ traits }) => traits?.includes(trait)).length, among.length);
  const [base] = baselinesOf(pool, pools);
  return {
    corpus: pool.record.corpus.name,
    ...{ detectionPrecision: precision, detectionRecall: recall },
    ...{ detectionF1: f1, detectionLow, detectionHigh },
    ...scoreCells(own),
    ...(base && comparisonCells(own, base.record.config.system, predictionsOf(base, split))),
    pronounFillers: shareWith(
      "pronoun-filler",
      own.filter(({ chosen }) => chosen !== null),
    ),
    rightFillers: shareWith("right-filler", own.filter(isHit)),
  };
}

export function plainTextTable(runs: readonly Run[]): Table {
  const pools = poolRuns(runs);
  const shown = evaluatedIn(pools, ["text"]);
  const share = (key: string, label: string): Column => ({ key, label, format: "percent" });
  return {
    title: "entity on plain text, on test",
    notes: [
      originNote(shown),
      "Found: all zeros, anaphoric or not. End to end: anaphoric zeros found and rightly linked.",
      UNMARKED_NOTE,
      "The baseline links the zeros and phrases that the model found.",
      "Pronoun: the share of fillers that are only a pronoun. Kept: the share of right links whose " +
        "filler is also an earlier mention of the zero's entity.",
      INTERVAL_NOTE,
    ],
    columns: [
      { key: "corpus", label: "Corpus" },
      share("detectionPrecision", "Found, P"),
      share("detectionRecall", "R"),
      { ...share("detectionF1", "F"), interval: ["detectionLow", "detectionHigh"] },
      { ...F_COLUMN, label: "End to end, F" },
      ...BASELINE_COLUMNS,
      share("pronounFillers", "Pronoun"),
      share("rightFillers", "Kept"),
    ],
    rows: shown.map((pool) => textRow(pool, pools)),
  };
}
