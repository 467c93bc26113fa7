/** Whether answers given with a probability are right that often. */
import { isHit, type Prediction } from "../../records/predictions.js";
import type { Run } from "../../records/store.js";
import { groupBy, mean, sum } from "../../support/collections.js";
import { type Figure, plotText } from "../figure.js";
import { hasSplit, type Pool, poolRuns, predictionsOf } from "../pools.js";
import { axis, composeFigure, GREY, lineOf, markerOf, percent, points } from "../style.js";
import { evaluatedIn, originNote, splitOf, UNMARKED_NOTE } from "./selection.js";

const BINS = 10;
/** A bin with fewer answers is too noisy to draw, though it counts in the error. */
const FEWEST = 10;

export interface Bin {
  readonly count: number;
  readonly promised: number;
  readonly right: number;
}

export function reliabilityBins(predictions: readonly Prediction[]): Bin[] {
  const answers = predictions.filter(({ chosen }) => chosen !== null);
  const promise = ({ candidates, chosen }: Prediction): number => candidates[chosen!]!.score;
  return [...groupBy(answers, (it) => Math.min(BINS - 1, Math.floor(promise(it) * BINS))).values()]
    .map((own) => ({
      count: own.length,
      promised: mean(own.map(promise)),
      right: mean(own.map((it) => Number(isHit(it)))),
    }))
    .sort((a, b) => a.promised - b.promised);
}

/** The expected calibration error: the mean gap between promise and outcome, by answers. */
export function calibrationError(bins: readonly Bin[]): number {
  const gaps = bins.map(({ count, promised, right }) => count * Math.abs(promised - right));
  return sum(gaps) / sum(bins.map(({ count }) => count));
}

/** Plain text on every corpus, and gold zeros on the largest. */
export function calibratedPools(pools: readonly Pool[]): Pool[] {
  const size = (pool: Pool): number => pool.record.splits[splitOf(pool)]!.key;
  const gold = evaluatedIn(pools, ["gold-azp"]).filter((pool) => hasSplit(pool, "dev"));
  return [...gold.sort((a, b) => size(b) - size(a)).slice(0, 1), ...evaluatedIn(pools, ["text"])];
}

export function reliabilityFigure(runs: readonly Run[]): Figure {
  const pools = calibratedPools(poolRuns(runs));
  const curves = pools.map((pool, index) => {
    const all = reliabilityBins(predictionsOf(pool, splitOf(pool)));
    const bins = all.filter(({ count }) => count >= FEWEST);
    const { corpus, config } = pool.record;
    return {
      ...{ type: "scatter", mode: "lines+markers", line: lineOf(index), marker: markerOf(index) },
      name: plotText(`${corpus.name}, ${config.setting}: error ${percent(calibrationError(all))}`),
      x: bins.map(({ promised }) => points(promised)),
      y: bins.map(({ right }) => points(right)),
      text: bins.map(({ count }) => `${count} answers`),
    };
  });
  const line = { color: GREY, width: 1, dash: "dot" };
  const diagonal = { type: "scatter", mode: "lines", x: [0, 100], y: [0, 100], line };
  return composeFigure({
    title: "Are entity's probabilities true?",
    subtitle: "Test splits; calibrated on dev",
    notes: [
      originNote(pools),
      `Answers fall in ${BINS} bins by probability; those with under ${FEWEST} are not drawn.`,
      "The error is the mean distance from the diagonal, in points.",
      UNMARKED_NOTE,
    ],
    data: [{ ...diagonal, showlegend: false, hoverinfo: "skip" }, ...curves],
    layout: {
      xaxis: axis("Probability given (%)", { range: [0, 101] }),
      yaxis: axis("Answers that are right (%)", { range: [0, 101] }),
    },
    plotHeight: 340,
  });
}
