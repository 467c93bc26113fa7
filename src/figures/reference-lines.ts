import type { PlotlyAttributes } from "./figure.js";
import { GREY, percent, points, SMALL_SIZE, wrapped } from "./style.js";
import { textWidth } from "./typography.js";

/** A level line across a plot of F, such as a baseline's. */
export interface ReferenceLine {
  readonly name: string;
  readonly value: number;
  readonly dash: string;
}

const WIDEST_LABEL = 190;
const LEADER = 12;

/** Moves boxes, given by their middles from the top down, apart and above `bottom`. */
function spread(middles: readonly number[], heights: readonly number[], bottom: number): number[] {
  const moved = [...middles];
  const apart = (upper: number): number => (heights[upper]! + heights[upper + 1]!) / 2;
  for (let at = 1; at < moved.length; at++) {
    moved[at] = Math.max(moved[at]!, moved[at - 1]! + apart(at - 1));
  }
  for (let at = moved.length - 1; at >= 0; at--) {
    moved[at] = Math.min(moved[at]!, at + 1 < moved.length ? moved[at + 1]! - apart(at) : bottom);
  }
  return moved;
}

/** The lines, their labels right of the plot, and the width that those need. */
export function drawReferenceLines(
  lines: readonly ReferenceLine[],
  [low, high]: readonly [number, number],
  plotHeight: number,
): { shapes: PlotlyAttributes[]; annotations: PlotlyAttributes[]; width: number } {
  const sorted = [...lines].sort((a, b) => b.value - a.value);
  const texts = sorted.map(({ name, value }) =>
    wrapped(`${name} ${percent(value)}`, SMALL_SIZE, WIDEST_LABEL),
  );
  const levels = sorted.map(({ value }) => ((high - points(value)) / (high - low)) * plotHeight);
  const heights = texts.map(({ length }) => 1.3 * SMALL_SIZE * length);
  const middles = spread(levels, heights, plotHeight);
  const widest = Math.max(0, ...texts.flat().map((text) => textWidth(text, SMALL_SIZE)));
  return {
    shapes: sorted.map(({ value, dash }) => ({
      ...{ type: "line", line: { color: GREY, width: 1.2, dash } },
      ...{ xref: "paper", x0: 0, x1: 1, y0: points(value), y1: points(value) },
    })),
    annotations: sorted.map(({ value }, at) => ({
      ...{ text: texts[at]!.join("<br>"), font: { size: SMALL_SIZE, color: GREY }, align: "left" },
      ...{ xref: "paper", x: 1, y: points(value), xanchor: "left", yanchor: "middle" },
      ...{ ax: LEADER, ay: Math.round(middles[at]! - levels[at]!) },
      ...{ arrowhead: 0, arrowwidth: 0.7, arrowcolor: GREY },
    })),
    width: Math.min(widest, 1.5 * WIDEST_LABEL) + 2 * LEADER + 4,
  };
}
