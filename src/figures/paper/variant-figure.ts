import { type Figure, plotText } from "../figure.js";
import { layerName } from "../labels.js";
import {
  axis,
  colourOf,
  composeFigure,
  GREY,
  markerOf,
  points,
  TEXT_SIZE,
  whiskers,
  wrapped,
} from "../style.js";
import { formatNumber, type Table } from "../table.js";
import { NOT_RUN } from "./study.js";

const LABEL_WIDTH = 250;

/** The differences in a table of ablations or encoders, each with its paired interval. */
export function variantFigure({ title = "", notes = [], rows: all }: Table): Figure {
  const rows = all.filter(({ difference, f1 }) => difference !== undefined || f1 === NOT_RUN);
  const measured = rows.flatMap(({ difference, differenceLow, differenceHigh }, y) => {
    const interval = [Number(differenceLow), Number(differenceHigh)] as const;
    return typeof difference === "number" ? [{ f1: difference, interval, y }] : [];
  });
  const ends = [0, ...measured.flatMap(({ interval }) => interval.map(points))];
  const names = rows.map(({ variant, meaning, layers }) =>
    [`${variant}${layers ? `, ${layerName(String(layers))}` : ""}`, meaning]
      .filter(Boolean)
      .flatMap((text) => wrapped(String(text), TEXT_SIZE - 1, LABEL_WIDTH)),
  );
  const values = rows.map(({ difference, f1 }, y) => ({
    ...{ xref: "paper", x: 1, y, xanchor: "left", xshift: 8, showarrow: false },
    text: plotText(
      typeof difference === "number"
        ? `${formatNumber(difference, "difference")} (F ${formatNumber(Number(f1), "percent")})`
        : NOT_RUN,
    ),
  }));
  const [subject, ...scope] = title.split(": ");
  return composeFigure({
    title: subject,
    subtitle: scope.join(": "),
    notes: notes.slice(0, -1).map((note) => note.replace(/^Brackets/, "Whiskers")),
    data: [
      {
        ...{ type: "scatter", mode: "markers", marker: markerOf(0), hoverinfo: "x" },
        ...{ x: measured.map(({ f1 }) => points(f1)), y: measured.map(({ y }) => y) },
        error_x: whiskers(measured, colourOf(0)),
      },
    ],
    layout: {
      xaxis: axis("Difference in F (points)", {
        range: [Math.min(...ends) - 1, Math.max(...ends) + 1],
      }),
      yaxis: axis(undefined, {
        ...{ tickvals: rows.map((_, y) => y), ticktext: names.map((lines) => lines.join("<br>")) },
        ...{ range: [rows.length - 0.5, -0.5], showgrid: false },
      }),
      shapes: [
        {
          type: "line",
          x0: 0,
          x1: 0,
          yref: "paper",
          y0: 0,
          y1: 1,
          line: { color: GREY, width: 1 },
        },
      ],
    },
    annotations: values,
    plotHeight: rows.length * Math.max(44, ...names.map(({ length }) => 16 * length + 10)),
    room: { left: LABEL_WIDTH + 26, right: 110 },
  });
}
