import type { Run } from "../records/store.js";
import { preferring } from "../support/collections.js";
import { comparisonFigure } from "./comparison.js";
import { ENTITY_DRAWINGS } from "./entity/drawings.js";
import { isEntity } from "./entity/selection.js";
import type { Figure } from "./figure.js";
import { genreFigure, genreTable, hasPointInterval } from "./genres.js";
import { headlinePools, headlineTable } from "./headline.js";
import {
  atComparableLayers,
  isPaperSystem,
  isRule,
  isTransfer,
  wholeSystems,
  withMainEncoder,
  withoutVariants,
} from "./kinds.js";
import { layerSweepFigure } from "./layer-sweep.js";
import { layerTable } from "./layer-table.js";
import { PAPER_DRAWINGS } from "./paper/drawings.js";
import { importanceFigure, importanceTable } from "./polish/importances.js";
import { isCrossValidated } from "./polish/rows.js";
import { conllTable, firstNameTable, linkTypesTable, parentTable } from "./polish/tables.js";
import {
  chooseSplit,
  familiesOf,
  hasSeveralSeeds,
  hasSplit,
  type Pool,
  withBestLayers,
} from "./pools.js";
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
  /** Whether it selects among all corpora's pools instead, and is written once, beside their folders. */
  readonly acrossCorpora?: boolean;
  /** The pools whose predictions it reads; all by default. Others come with their records alone. */
  readonly readsScores?: (pool: Pool, selected: readonly Pool[]) => boolean;
  readonly draw: (runs: readonly Run[]) => Figure | Table;
}

const everything = (pools: readonly Pool[]): readonly Pool[] => pools;

/** The sweeps, with the rules and the paper's own system to read them against. */
function sweeps(all: readonly Pool[]): Pool[] {
  const pools = all.filter(inPaperSetting);
  const several = familiesOf(pools)
    .filter(({ length }) => length > 1)
    .flat();
  // The entity resolver's choices of layers are no sweep, and the others have their own figures.
  const swept = withMainEncoder(
    preferring(
      several.filter((pool) => !isEntity(pool)),
      (pool) => !isTransfer(pool),
    ),
  );
  const references = withMainEncoder(pools).filter(
    (pool) =>
      pool.record.config.changed.length === 0 &&
      (pool.record.config.layers === null ||
        ["paper", "paper-tuned"].includes(pool.record.config.system)),
  );
  return swept.length
    ? pools.filter((pool) => swept.includes(pool) || references.includes(pool))
    : [];
}

/** Where the paper's network was run as it comes, its variants have figures of their own. */
function compared(pools: readonly Pool[]): Pool[] {
  const plain = withoutVariants(pools);
  const shown = wholeSystems(pools).filter((pool) => !isPaperSystem(pool) || plain.includes(pool));
  return withBestLayers(atComparableLayers(shown));
}

/** The table shows one split: that of the systems trained on the corpus, where there are any. */
function byGenre(pools: readonly Pool[]): readonly Pool[] {
  const whole = atComparableLayers(wholeSystems(pools));
  const own = whole.filter((pool) => !isTransfer(pool) && !isRule(pool));
  return own.length > 0 ? whole.filter((pool) => hasSplit(pool, chooseSplit(own))) : whole;
}

function trainedHere(pools: readonly Pool[]): Pool[] {
  const trained = pools.filter((pool) => hasEpochs(pool) && !isTransfer(pool));
  return withBestLayers(withoutVariants(preferring(trained, inPaperSetting)));
}

const readsScores = hasSeveralSeeds;
const readsGenres = (pool: Pool): boolean => hasSeveralSeeds(pool) || hasPointInterval(pool);

const crossValidated = (pools: readonly Pool[]): Pool[] => pools.filter(isCrossValidated);

function publishedCrete(pools: readonly Pool[]): Pool[] {
  return pools.filter(
    ({ record: { config } }) =>
      config.system === "crete" && config.setting === "gold-clusters" && !config.changed.length,
  );
}

export const DRAWINGS: readonly Drawing[] = [
  { name: "results", select: everything, readsScores, draw: resultsTable },
  { name: "comparison", select: compared, readsScores, draw: comparisonFigure },
  { name: "layers", select: sweeps, draw: layerTable },
  { name: "layer-sweep", select: sweeps, readsScores, draw: layerSweepFigure },
  {
    name: "layer-sweep-dev",
    select: (pools) => sweeps(pools.filter((pool) => hasSplit(pool, "dev"))),
    readsScores,
    draw: (runs) => layerSweepFigure(runs, { split: "dev" }),
  },
  { name: "genres", select: byGenre, readsScores: readsGenres, draw: genreTable },
  {
    name: "genres",
    select: (pools) => atComparableLayers(withoutVariants(pools.filter(inPaperSetting))),
    readsScores: readsGenres,
    draw: genreFigure,
  },
  {
    name: "training",
    select: trainedHere,
    readsScores: (): boolean => false,
    draw: trainingFigure,
  },
  ...PAPER_DRAWINGS,
  ...ENTITY_DRAWINGS,
  { name: "headline", acrossCorpora: true, select: headlinePools, draw: headlineTable },
  { name: "link-types", select: crossValidated, draw: linkTypesTable },
  { name: "conll", select: crossValidated, draw: conllTable },
  { name: "parent", select: crossValidated, draw: parentTable },
  { name: "first-name", select: crossValidated, draw: firstNameTable },
  { name: "importances", select: publishedCrete, draw: ([first]) => importanceTable(first!) },
  { name: "importances", select: publishedCrete, draw: ([first]) => importanceFigure(first!) },
];
