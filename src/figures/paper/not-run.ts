import type { Figure } from "../figure.js";
import { composeFigure } from "../style.js";
import { NOT_RUN } from "./study.js";

/** Stands in for a figure that has no records to show. */
export function notRunFigure(title: string, subtitle?: string): Figure {
  const layout = { xaxis: { visible: false }, yaxis: { visible: false } };
  return composeFigure({
    title,
    subtitle,
    warning: NOT_RUN,
    data: [],
    layout,
    plotHeight: 70,
    room: { below: 0 },
  });
}
