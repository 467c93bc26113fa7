/** Attributes as Plotly's reference (https://plotly.com/javascript/reference/) names them. */
export type PlotlyAttributes = Readonly<Record<string, unknown>>;

/** A Plotly figure as plain JSON. Plotly reads its strings as markup: see `plotText`. */
export interface Figure {
  readonly data: readonly PlotlyAttributes[];
  readonly layout: PlotlyAttributes;
}

// Plotly takes `<b>` for a tag and `$x$` for TeX, and decodes these entities.
const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  $: "&#36;",
};

/** Makes Plotly show `text` as it is, on one line. */
export function plotText(text: string): string {
  return text
    .replace(/[&<>$]/g, (character) => ENTITIES[character]!)
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
}
