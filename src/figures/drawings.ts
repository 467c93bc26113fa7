import type { Run } from "../records/store.js";
import { comparisonFigure } from "./comparison.js";
import type { Figure } from "./figure.js";
import { genreFigure, genreTable } from "./genres.js";
import { layerSweepFigure } from "./layer-sweep.js";
import { layerTable } from "./layer-table.js";
import { importanceFigure, importanceTable } from "./polish/importances.js";
import { isCrossValidated } from "./polish/rows.js";
import { conllTable, firstNameTable, linkTypesTable, parentTable } from "./polish/tables.js";
import { familiesOf, hasSplit, type Pool, withBestLayers } from "./pools.js";
import { resultsTable } from "./results-table.js";
import { inPaperSetting } from "./selection.js";
import type { Table } from "./table.js";
import { hasEpochs, trainingFigure } from "./training.js";

/** One figure or table that `prodrop figures` writes for each corpus. */
export interface Drawing {
  /** The files' base name. A figure and a table may share one. */
  readonly name: string;
  /** What to draw, of one corpus's pools. Nothing is written if that is none. */
  readonly select: (pools: readonly Pool[]) => readonly Pool[];
  readonly draw: (runs: readonly Run[]) => Figure | Table;
}

const everything = (pools: readonly Pool[]): readonly Pool[] => pools;

/** The sweeps, with the baselines and the paper's own system to read them against. */
function sweeps(pools: readonly Pool[]): Pool[] {
  const swept = familiesOf(pools)
    .filter(({ length }) => length > 1)
    .flat();
  const isReference = ({ record: { config } }: Pool): boolean =>
    config.changed.length === 0 &&
    (config.layers === null || ["paper", "paper-tuned"].includes(config.system));
  return swept.length ? pools.filter((pool) => swept.includes(pool) || isReference(pool)) : [];
}

/** Variants of a system would crowd a figure, and the tables have them all. */
function withoutVariants(pools: readonly Pool[]): Pool[] {
  const plain = pools.filter(({ record }) => record.config.changed.length === 0);
  const systems = new Set(plain.map(({ record }) => record.config.system));
  return pools.filter((pool) => plain.includes(pool) || !systems.has(pool.record.config.system));
}

const crossValidated = (pools: readonly Pool[]): Pool[] => pools.filter(isCrossValidated);

function publishedCrete(pools: readonly Pool[]): Pool[] {
  return pools.filter(
    ({ record: { config } }) =>
      config.system === "crete" && config.setting === "gold-clusters" && !config.changed.length,
  );
}

export const DRAWINGS: readonly Drawing[] = [
  { name: "results", select: everything, draw: resultsTable },
  { name: "comparison", select: withBestLayers, draw: comparisonFigure },
  { name: "layers", select: (pools) => sweeps(pools.filter(inPaperSetting)), draw: layerTable },
  {
    name: "layer-sweep",
    select: (pools) => sweeps(pools.filter(inPaperSetting)),
    draw: layerSweepFigure,
  },
  {
    name: "layer-sweep-dev",
    select: (pools) =>
      sweeps(pools.filter((pool) => inPaperSetting(pool) && hasSplit(pool, "dev"))),
    draw: (runs) => layerSweepFigure(runs, { split: "dev" }),
  },
  { name: "genres", select: everything, draw: genreTable },
  {
    name: "genres",
    select: (pools) => withoutVariants(pools.filter(inPaperSetting)),
    draw: genreFigure,
  },
  {
    name: "training",
    select: (pools) => withBestLayers(withoutVariants(pools.filter(hasEpochs))),
    draw: trainingFigure,
  },
  { name: "link-types", select: crossValidated, draw: linkTypesTable },
  { name: "conll", select: crossValidated, draw: conllTable },
  { name: "parent", select: crossValidated, draw: parentTable },
  { name: "first-name", select: crossValidated, draw: firstNameTable },
  { name: "importances", select: publishedCrete, draw: ([first]) => importanceTable(first!) },
  { name: "importances", select: publishedCrete, draw: ([first]) => importanceFigure(first!) },
];
