import { type Figure, plotText } from "../figures/figure.js";
import { distinct } from "../support/collections.js";
import {
  axis,
  colourOf,
  composeFigure,
  markerOf,
  percent,
  points,
  TEXT_SIZE,
  whiskers,
  wrapped,
} from "../figures/style.js";
import { textWidth } from "../figures/typography.js";
import type { ErrorRow } from "./rows.js";
import { type Estimate, INTERVALS, inWords, scopeOf, sliceScores, sliceShares } from "./tables.js";

const WIDEST_LABEL = 240;

/** A row for each slice, with a dot and whiskers for each run. */
function dotFigure(
  rows: readonly ErrorRow[],
  estimates: readonly (Estimate & { value: number })[],
  { title, measure }: { title: string; measure: string },
): Figure {
  const slices = distinct(estimates.map(({ slice }) => slice));
  const runs = distinct(rows.map(({ run }) => run));
  const data = runs.map((run, series) => {
    const own = estimates.filter((it) => it.run === run);
    const shift = (series - (runs.length - 1) / 2) * (0.6 / runs.length);
    const ranges = own.map(({ value, low, high }) => {
      return { f1: value, interval: [low ?? value, high ?? value] as const };
    });
    return {
      ...{ type: "scatter", mode: "markers", name: plotText(run), showlegend: runs.length > 1 },
      x: own.map(({ value }) => points(value)),
      y: own.map(({ slice }) => slices.indexOf(slice) + shift),
      ...{ marker: markerOf(series), error_x: whiskers(ranges, colourOf(series)) },
      hoverinfo: "text",
      hovertext: own.map((it) => plotText(`${it.slice}: ${percent(it.value)}, n = ${it.zeros}`)),
    };
  });
  const names = slices.map((slice) => {
    const sizes = runs.map(
      (run) => estimates.find((it) => it.slice === slice && it.run === run)?.zeros ?? 0,
    );
    const shown = distinct(sizes).length === 1 ? sizes[0] : sizes.join(", ");
    return wrapped(`${slice} (n\u00a0=\u00a0${shown})`, TEXT_SIZE - 1, WIDEST_LABEL);
  });
  const widest = Math.max(...names.flat().map((line) => textWidth(line, TEXT_SIZE - 1)));
  const rowHeight = Math.max(22 + 8 * runs.length, ...names.map(({ length }) => 16 * length + 6));
  const { scope, warning } = scopeOf(rows);
  return composeFigure({
    ...{ title, subtitle: scope, warning, notes: [`Whiskers ${INTERVALS}`], data },
    layout: {
      xaxis: axis(measure, { range: [-2, 102] }),
      yaxis: axis(undefined, {
        tickvals: slices.map((_, at) => at),
        ticktext: names.map((lines) => lines.join("<br>")),
        ...{ range: [slices.length - 0.5, -0.5], showgrid: false },
      }),
    },
    plotHeight: rowHeight * slices.length,
    room: { left: Math.min(widest, 380) + 26 },
  });
}

/** `sliceTable` as a figure. Rows of several runs give a series each. */
export function sliceFigure(rows: readonly ErrorRow[], by: string): Figure {
  const estimates = sliceScores(rows, by).map((it) => ({ ...it, value: it.f1 }));
  return dotFigure(rows, estimates, { title: `F by ${inWords(by)}`, measure: "F (%)" });
}

/** `shareTable` as a figure. */
export function shareFigure(rows: readonly ErrorRow[], by = "kind"): Figure {
  const estimates = sliceShares(rows, by).map((it) => ({ ...it, value: it.share }));
  return dotFigure(rows, estimates, {
    title: `Zeros by ${inWords(by)}`,
    measure: "share of zeros (%)",
  });
}
