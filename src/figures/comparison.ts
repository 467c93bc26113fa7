import type { Run } from "../records/store.js";
import { type Figure, plotText } from "./figure.js";
import { CEILING_NOTE, intervalNote, Labels, settingsNotes } from "./labels.js";
import { hasSplit, resultOf, splitsOf } from "./pools.js";
import { selectAll } from "./selection.js";
import { axis, colourOf, composeFigure, GREY, hoverText, markerOf, percent } from "./style.js";
import { points, scoreRange, SMALL_SIZE, TEXT_SIZE, whiskers, wrapped } from "./style.js";
import { textWidth } from "./typography.js";

const WIDEST_LABEL = 260;
const VALUE_COLUMN = 44;

/** Any runs side by side, one row for each configuration, with F on each split. */
export function comparisonFigure(runs: readonly Run[]): Figure {
  const { pools } = selectAll(runs);
  const labels = new Labels(pools);
  const splits = splitsOf(pools);
  const series = splits.map((split, index) =>
    pools.flatMap((pool, row) => {
      const y = row + (index - (splits.length - 1) / 2) * (0.6 / splits.length);
      return hasSplit(pool, split) ? [{ ...resultOf(pool, split), pool, row, y }] : [];
    }),
  );
  const all = series.flat();
  const traces = series.map((results, index) => ({
    ...{ type: "scatter", mode: "markers", name: plotText(splits[index]!), hoverinfo: "text" },
    ...{ x: results.map(({ f1 }) => points(f1)), y: results.map(({ y }) => y) },
    ...{ marker: markerOf(index), error_x: whiskers(results, colourOf(index)) },
    hovertext: results.map((one) => hoverText(`${labels.full(one.pool)}, ${splits[index]}`, one)),
  }));
  const ceilings = {
    ...{ type: "scatter", mode: "markers", name: "candidate ceiling", hoverinfo: "x+name" },
    ...{ x: all.map(({ ceiling }) => points(ceiling)), y: all.map(({ y }) => y) },
    marker: { symbol: "line-ns", size: 7, line: { color: GREY, width: 2 } },
  };
  const values = series.flatMap((results, index) => {
    const column = {
      ...{ xref: "paper", x: 1, xanchor: "right", xshift: VALUE_COLUMN * (index + 1) },
      ...{ showarrow: false, font: { size: SMALL_SIZE + 1 } },
    };
    return [
      { ...column, text: plotText(splits[index]!), yref: "paper", y: 1, yanchor: "bottom" },
      ...results.map(({ f1, row }) => ({ ...column, text: percent(f1), y: row })),
    ];
  });
  const names = pools.map((pool) => wrapped(labels.full(pool), TEXT_SIZE - 1, WIDEST_LABEL));
  const widest = Math.max(...names.flat().map((line) => textWidth(line, TEXT_SIZE - 1)));
  const rowHeight = Math.max(36, ...names.map(({ length }) => 16 * length + 6));
  const range = scoreRange(all.flatMap(({ interval, ceiling }) => [...interval, ceiling]));
  return composeFigure({
    title: "Systems compared",
    subtitle: labels.scope(splits),
    warning: labels.demonstration,
    notes: [intervalNote("Whiskers", pools), CEILING_NOTE, ...settingsNotes(labels)],
    data: [...traces, ceilings],
    layout: {
      xaxis: axis("F (%)", { range }),
      yaxis: axis(undefined, {
        tickvals: pools.map((_, row) => row),
        ticktext: names.map((lines) => lines.join("<br>")),
        range: [pools.length - 0.5, -0.5],
      }),
    },
    annotations: values,
    plotHeight: rowHeight * pools.length,
    room: { left: Math.min(widest, 380) + 26, right: VALUE_COLUMN * splits.length + 16 },
  });
}
