/** Whether answers given with a probability are right that often. */
import { mean, sum } from "es-toolkit";
import { percentileInterval, resample } from "../../evaluation/bootstrap.js";
import { ratio } from "../../evaluation/counts.js";
import { isHit, type Prediction } from "../../evaluation/predictions.js";
import type { Run } from "../../evaluation/store.js";
import { groupBy, preferring } from "../../support/collections.js";
import { type Figure, GREY, plotText } from "../figure.js";
import { composeFigure } from "../frame.js";
import { axis, lineOf, markerOf, percent, points } from "../style.js";
import type { Row, Table } from "../table.js";
import { evaluatedIn, modelsOf, scoredSplit, titled } from "./entity.js";
import { type Pool, predictionsOf } from "./pools.js";
import { ID_COLUMN, idCell, INTERVAL_NOTE } from "./results-table.js";
import { leftOutNotes, MOST_SERIES, narrow, selectCurrent } from "./selection.js";

const BINS = 10;
/** A bin with fewer answers is too noisy to draw, though it counts in the error. */
const FEWEST = 10;

interface Bin {
  readonly count: number;
  readonly promised: number;
  readonly right: number;
}

const promise = ({ candidates, chosen }: Prediction): number => candidates[chosen!]!.score;
const binOf = (answer: Prediction): number =>
  Math.min(BINS - 1, Math.floor(promise(answer) * BINS));

const ERROR_NOTE = `Links fall in ${BINS} bins by probability. The error is the mean distance, in points, between a bin's probability and its share of right links.`;

export function reliabilityBins(predictions: readonly Prediction[]): Bin[] {
  const answers = predictions.filter(({ chosen }) => chosen !== null);
  return [...groupBy(answers, binOf).values()]
    .map((own) => ({
      count: own.length,
      promised: mean(own.map(promise)),
      right: mean(own.map((it) => Number(isHit(it)))),
    }))
    .sort((a, b) => a.promised - b.promised);
}

/** The expected calibration error: the mean gap between promise and outcome, by answers. */
export function calibrationError(groups: readonly (readonly Prediction[])[]): number {
  const gaps = new Float64Array(BINS);
  let count = 0;
  for (const own of groups) {
    for (const answer of own) {
      if (answer.chosen === null) continue;
      gaps[binOf(answer)]! += promise(answer) - Number(isHit(answer));
      count++;
    }
  }
  return ratio(sum(Array.from(gaps, Math.abs)), count);
}

/** The default model, or else the first, on plain text: each corpus, from the largest down. */
export function calibratedPools(pools: readonly Pool[]): Pool[] {
  const size = (pool: Pool): number => pool.record.splits[scoredSplit(pool)]!.key;
  const shown = preferring(
    evaluatedIn(pools, ["text"]),
    ({ record }) => record.details.model === "large",
  );
  return shown.toSorted((a, b) => size(b) - size(a));
}

function errorCells(predictions: readonly Prediction[]): Row {
  const answers = predictions.filter(({ chosen }) => chosen !== null);
  const documents = [...groupBy(answers, ({ genre, document }) => `${genre} ${document}`).values()];
  const [errorLow, errorHigh] = percentileInterval(resample(documents, calibrationError));
  return { answers: answers.length, error: calibrationError(documents), errorLow, errorHigh };
}

export function calibrationTable(runs: readonly Run[]): Table {
  const current = selectCurrent(runs);
  const pools = calibratedPools(current.pools);
  const models = modelsOf(pools, current.given);
  const own = pools.map((pool) => predictionsOf(pool, scoredSplit(pool)));
  const rows = pools.map((pool, at) => ({
    corpus: pool.record.corpus.name,
    ...errorCells(own[at]!),
    ...idCell(pool),
  }));
  return {
    title: titled(`Calibration error of ${models.nameOf(pools[0]!)} on plain text`, models.warning),
    notes: [ERROR_NOTE, `${INTERVAL_NOTE} Chance alone adds to the error of a small corpus.`],
    columns: [
      { key: "corpus", label: "Corpus" },
      { key: "answers", label: "Links" },
      { key: "error", label: "Error", format: "percent", interval: ["errorLow", "errorHigh"] },
      ID_COLUMN,
    ],
    rows: [...rows, ...(pools.length > 1 ? [{ corpus: "pooled", ...errorCells(own.flat()) }] : [])],
  };
}

export function reliabilityFigure(runs: readonly Run[]): Figure {
  const current = selectCurrent(runs);
  const wanted = calibratedPools(current.pools);
  const pools = wanted.slice(0, MOST_SERIES);
  const models = modelsOf(pools, current.given);
  const smaller = narrow(
    { pools: wanted, leftOut: [], given: [] },
    (pool) => pools.includes(pool),
    "on smaller corpora",
  );
  const curves = pools.map((pool, index) => {
    const all = predictionsOf(pool, scoredSplit(pool));
    const bins = reliabilityBins(all).filter(({ count }) => count >= FEWEST);
    const { corpus } = pool.record;
    return {
      ...{ type: "scatter", mode: "lines+markers", line: lineOf(index), marker: markerOf(index) },
      name: plotText(`${corpus.name}: error ${percent(calibrationError([all]))}`),
      x: bins.map(({ promised }) => points(promised)),
      y: bins.map(({ right }) => points(right)),
      text: bins.map(({ count }) => `${count} answers`),
    };
  });
  const line = { color: GREY, width: 1, dash: "dot" };
  const diagonal = { type: "scatter", mode: "lines", x: [0, 100], y: [0, 100], line };
  return composeFigure({
    title: "Are entity's probabilities true?",
    subtitle: `${models.nameOf(pools[0]!)} on held-out plain text; calibrated on dev`,
    warning: models.warning,
    notes: [
      ...models.notes,
      `Answers fall in ${BINS} bins by probability; those with under ${FEWEST} are not drawn.`,
      "The error is the mean distance from the diagonal, in points.",
      ...leftOutNotes(smaller),
    ],
    data: [{ ...diagonal, showlegend: false, hoverinfo: "skip" }, ...curves],
    layout: {
      xaxis: axis("Probability given (%)", { range: [0, 101] }),
      yaxis: axis("Answers that are right (%)", { range: [0, 101] }),
    },
    plotHeight: 340,
  });
}
