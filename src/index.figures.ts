export type { Figure } from "./figures/figure.js";
export type { Table } from "./figures/table.js";
export { toCsv, toHtml, toLatex, toMarkdown } from "./figures/table-formats.js";
export { show, type View } from "./notebook/show.js";
export { withCellWork } from "./notebook/cell-work.js";
