import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { DOMWindow } from "jsdom";
import { sha256 } from "../support/hash.js";
import type { Figure } from "./figure.js";
import { SVG_MEASURES } from "./geometry.js";
import { DEFAULT_SIZE } from "./typography.js";

interface Plotly {
  toImage(figure: unknown, options: object): Promise<string>;
}

async function loadPlotly(): Promise<DOMWindow & { Plotly: Plotly }> {
  const { JSDOM } = await import("jsdom");
  const { window } = new JSDOM("", { runScripts: "outside-only", pretendToBeVisual: true });
  Object.assign(window.SVGElement.prototype, SVG_MEASURES);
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
    reference.replace(randomId, sha256(json).slice(0, 8)),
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
