import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { DOMWindow } from "jsdom";
import { sha256 } from "../support/hash.js";
import type { Figure } from "./figure.js";
import { DEFAULT_SIZE, textWidth } from "./typography.js";

interface Plotly {
  toImage(figure: unknown, options: object): Promise<string>;
}

/** jsdom lays nothing out, so a text's box is estimated from its lines, font size and anchor. */
function boxOf(element: Element): DOMRect {
  const text = element.closest("text") ?? element.querySelector("text");
  const size = parseFloat(text?.style.fontSize ?? "") || 12;
  const spans = [...(text?.querySelectorAll("tspan.line") ?? [])];
  const lines = (spans.length ? spans : text ? [text] : []).map((line) => line.textContent ?? "");
  const width = Math.max(0, ...lines.map((line) => textWidth(line, size)));
  const height = lines.length && size * (1.3 * lines.length - 0.15);
  const anchor = text?.getAttribute("text-anchor");
  const x = anchor === "middle" ? -width / 2 : anchor === "end" ? -width : 0;
  const y = -0.9 * size;
  return { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height } as DOMRect;
}

/** Measures a path from its first point to its last, which is all that an arrow needs. */
const STRAIGHT_PATH = {
  getTotalLength(this: Element): number {
    const [x1, y1, x2, y2] = endsOf(this);
    return Math.hypot(x2 - x1, y2 - y1);
  },
  getPointAtLength(this: Element, length: number): { x: number; y: number } {
    const [x1, y1, x2, y2] = endsOf(this);
    const share = length / (STRAIGHT_PATH.getTotalLength.call(this) || 1);
    return { x: x1 + share * (x2 - x1), y: y1 + share * (y2 - y1) };
  },
};

function endsOf(path: Element): [number, number, number, number] {
  const numbers = (path.getAttribute("d")?.match(/-?[\d.]+/g) ?? []).map(Number);
  return [numbers[0] ?? 0, numbers[1] ?? 0, numbers.at(-2) ?? 0, numbers.at(-1) ?? 0];
}

async function loadPlotly(): Promise<DOMWindow & { Plotly: Plotly }> {
  const { JSDOM } = await import("jsdom");
  const { window } = new JSDOM("", { runScripts: "outside-only", pretendToBeVisual: true });
  const measure = function (this: Element): DOMRect {
    return this.localName === "rect" ? ({ left: 0, top: 0 } as DOMRect) : boxOf(this);
  };
  const boxes = { getBBox: measure, getBoundingClientRect: measure };
  Object.assign(window.SVGElement.prototype, boxes, STRAIGHT_PATH);
  Object.assign(window.HTMLCanvasElement.prototype, { getContext: () => null });
  Object.assign(window.URL, { createObjectURL: () => "" });
  const path = createRequire(import.meta.url).resolve("plotly.js-dist-min");
  window.eval(await readFile(path, "utf8"));
  return window as DOMWindow & { Plotly: Plotly };
}

let loading: ReturnType<typeof loadPlotly> | undefined;

// Plotly's export decodes `&amp;` once too often, so a private character stands in for it.
const AMPERSAND = "\uF8F0";

/** The same figure always gives the same bytes. It needs no browser. */
export async function toSvg({ data, layout }: Figure): Promise<string> {
  const window = await (loading ??= loadPlotly());
  const { width, height } = { ...DEFAULT_SIZE, ...layout };
  const json = JSON.stringify({
    data: data.map((trace, index) => ({ ...trace, uid: `t${index}` })),
    layout,
  });
  // Plotly accepts only objects that were made in its own window.
  const figure: unknown = (window["JSON"] as JSON).parse(json.replaceAll("&amp;", AMPERSAND));
  const options = { format: "svg", width, height, imageDataOnly: true };
  const svg = await window.Plotly.toImage(
    figure,
    (window["JSON"] as JSON).parse(JSON.stringify(options)),
  );
  const randomId = /id="defs-(\w+)"/.exec(svg)![1]!;
  const withFixedIds = svg.replace(/ id="[^"]*"|url\([^)]*\)/g, (reference) =>
    reference.replace(randomId, `-${sha256(json).slice(0, 8)}-`),
  );
  return `${withFixedIds.replaceAll(AMPERSAND, "&amp;")}\n`;
}

/** Three pixels a point: 300 dpi across the text of a page. */
const PNG_SCALE = 3;

export async function svgToPng(svg: string): Promise<Uint8Array> {
  const { renderAsync } = await import("@resvg/resvg-js");
  const options = { fitTo: { mode: "zoom", value: PNG_SCALE }, background: "white" } as const;
  return (await renderAsync(svg, options)).asPng();
}
