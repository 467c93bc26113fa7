export { compare, type CompareOptions } from "./analysis/compare.js";
export { compareRuns, type Comparison, comparisonTable } from "./analysis/comparison.js";
export { errorRows, zeroView } from "./analysis/errors.js";
export { explorer } from "./analysis/explorer/page.js";
export { rankingFigure } from "./analysis/ranking-figure.js";
export { report, type ReportOptions } from "./analysis/report.js";
export type { ErrorRow } from "./analysis/rows.js";
export { shareFigure, sliceFigure } from "./analysis/slice-figures.js";
export { shareTable, sliceTable } from "./analysis/tables.js";
