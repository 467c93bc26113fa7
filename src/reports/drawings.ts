/** Every figure and table that recorded runs give: for `prodrop figures`, and by name. */
import { hasLinks } from "../evaluation/record.js";
import type { Run } from "../evaluation/store.js";
import { unknownName } from "../support/errors.js";
import type { WorkOptions } from "../support/progress.js";
import type { Figure } from "./figure.js";
import { claimsTable } from "./papers/claims.js";
import { featureTable, hyperparameterTable } from "./papers/designs.js";
import { importanceFigure, importanceTable } from "./papers/importances.js";
import * as polish from "./papers/polish.js";
import {
  paperTokenizerFigure,
  recordedCountsTable,
  sampleResolverFigure,
} from "./papers/sources.js";
import { checkCorpusNames, type Study, studyOf } from "./papers/study.js";
import * as systems from "./papers/systems.js";
import * as transfer from "./papers/transfer.js";
import * as variants from "./papers/variants.js";
import { comparisonFigure } from "./results/comparison.js";
import * as entity from "./results/entity.js";
import { genreFigure, genreTable, hasGenres } from "./results/genres.js";
import { headlinePools, headlineTable } from "./results/headline.js";
import { layerSweepFigure, layerTable } from "./results/layers.js";
import {
  hasSplit,
  isEntity,
  isPaperSystem,
  isRule,
  isTransfer,
  type Pool,
  runsOf,
} from "./results/pools.js";
import {
  everydayTable,
  languagesTable,
  pronounFigure,
  pronounTable,
  treebanksTable,
} from "./results/referents.js";
import { calibratedPools, calibrationTable, reliabilityFigure } from "./results/reliability.js";
import { resultsTable } from "./results/results-table.js";
import { swept } from "./results/selection.js";
import { hasEpochs, trainingFigure } from "./results/training.js";
import type { Table } from "./table.js";

interface PaperViewOptions extends transfer.TransferOptions {
  /** The corpus to show. It is needed unless all the runs are on one. Transfer ignores it. */
  readonly corpus?: string;
}

type Maker<T> = (runs: readonly Run[], options: PaperViewOptions) => T;

/** A figure, a table or both under one base name. */
export interface Drawing {
  readonly name: string;
  /** Drawn for each corpus by default. With `all`, once from every corpus's runs. */
  readonly scope?: "all";
  /** Only beside the LaTeX files. */
  readonly forPaper?: true;
  /** The pools that call for it, among those on current data. Without any, nothing is written. */
  readonly because: (pools: readonly Pool[]) => readonly Pool[];
  readonly table?: Maker<Table>;
  readonly figure?: Maker<Figure>;
  /** For what takes more than records. An InputError says why it cannot be drawn here. */
  readonly load?: (runs: readonly Run[], work: WorkOptions) => Promise<Figure | Table>;
  /** Its name in `paperTable` and `paperFigure`. */
  readonly call?: string;
}

type Reason = Drawing["because"];

const entityOn =
  (corpus: string): Reason =>
  (pools) =>
    pools.filter(
      ({
        record: {
          corpus: { name },
          config,
        },
      }) => name === corpus && config.system === "entity" && config.setting === "text",
    );
const always: Reason = (pools) => pools;
const any =
  (test: (pool: Pool) => boolean): Reason =>
  (pools) =>
    pools.filter(test);

/** Where the paper's network was trained, and `test` holds. */
const studied =
  (test: (study: Study) => boolean = () => true): Reason =>
  (pools) => {
    const study = studyOf(runsOf(pools));
    return test(study) ? study.sweep : [];
  };

const ofStudy =
  <T>(make: (study: Study) => T): Maker<T> =>
  (runs, { corpus }) =>
    make(studyOf(runs, corpus));

const isSwept = ({ sweep }: Study): boolean => sweep.length > 1;
const anyRun = (found: readonly variants.Variant[]): boolean => found.some(({ pool }) => pool);

/** Where saved `entity` models were only scored, beside rules, the tables across corpora compare them. */
const compared: Reason = (pools) =>
  pools.some(isEntity)
    ? pools.filter((it) => !isRule(it) && !(isEntity(it) && isTransfer(it)))
    : pools;

const crossValidated = any(polish.isCrossValidated);
const isPublishedCrete = ({ record: { config } }: Pool): boolean =>
  config.system === "crete" && config.setting === "gold-clusters" && config.changed.length === 0;
const ofCrete =
  <T>(make: (run: Run) => T): Maker<T> =>
  (runs) =>
    make(polish.currentRuns(runs, isPublishedCrete)[0]!);

const inPaper = { scope: "all", forPaper: true, because: always } as const;

export const DRAWINGS: readonly Drawing[] = [
  {
    name: "results",
    because: any(({ record }) => hasLinks(record)),
    table: (runs) => resultsTable(runs),
  },
  { name: "comparison", because: compared, figure: (runs) => comparisonFigure(runs) },
  { name: "layers", because: swept, table: (runs) => layerTable(runs) },
  { name: "layer-sweep", because: swept, figure: (runs) => layerSweepFigure(runs) },
  {
    name: "layer-sweep-dev",
    because: (pools) => swept(pools.filter((pool) => hasSplit(pool, "dev"))),
    figure: (runs) => layerSweepFigure(runs, { split: "dev" }),
  },
  {
    name: "genres",
    because: any((pool) => hasGenres(pool) || (isPaperSystem(pool) && !isTransfer(pool))),
    table: (runs) => genreTable(runs),
    figure: (runs) => genreFigure(runs),
  },
  {
    name: "training",
    because: any((pool) => hasEpochs(pool) && !isTransfer(pool)),
    figure: (runs) => trainingFigure(runs),
  },

  { name: "tokenizer", ...inPaper, load: (_, work) => paperTokenizerFigure(work) },
  { name: "resolver", ...inPaper, load: sampleResolverFigure },
  { name: "counts", ...inPaper, load: recordedCountsTable },
  {
    ...{ name: "hyperparameters", call: "hyperparameters", forPaper: true, because: studied() },
    table: ofStudy(hyperparameterTable),
  },
  { name: "systems", call: "systems", because: studied(), table: ofStudy(systems.systemsTable) },
  {
    ...{ name: "systems-by-genre", call: "genres", because: studied() },
    table: ofStudy(systems.systemGenresTable),
  },
  {
    ...{ name: "layer-choice", call: "layers", forPaper: true, because: studied(isSwept) },
    table: ofStudy(variants.layerChoiceTable),
    figure: ofStudy(variants.publishedSweepFigure),
  },
  {
    ...{ name: "published-systems", call: "published-systems", ...inPaper },
    table: systems.publishedSystemsTable,
  },
  {
    ...{ name: "published-genres", call: "published-genres", ...inPaper },
    table: systems.publishedGenresTable,
  },
  { name: "claims", call: "claims", because: studied(isSwept), table: ofStudy(claimsTable) },
  {
    ...{ name: "ablations", call: "ablations" },
    because: studied((study) => anyRun(variants.ablationsOf(study))),
    table: ofStudy(variants.ablationTable),
    figure: ofStudy((study) => variants.variantFigure(variants.ablationTable(study))),
  },
  {
    ...{ name: "encoders", call: "encoders" },
    because: studied((study) => anyRun(variants.encodersOf(study))),
    table: ofStudy(variants.encoderTable),
    figure: ofStudy((study) => variants.variantFigure(variants.encoderTable(study))),
  },
  {
    name: "encoder-sweep",
    because: studied((study) => variants.otherEncoderSweeps(study).length > 0),
    figure: ofStudy(variants.encoderSweepFigure),
  },
  {
    ...{ name: "transfer", call: "transfer", scope: "all" },
    because: (pools) => transfer.transferMatrix(pools).pools,
    table: transfer.transferTable,
    figure: transfer.transferFigure,
  },
  {
    ...{ name: "transfer-layers", call: "transfer-layers", scope: "all" },
    because: transfer.transferSweeps,
    figure: transfer.transferSweepFigure,
  },

  { name: "features", ...inPaper, table: featureTable },
  { name: "link-types", because: crossValidated, table: polish.linkTypesTable },
  { name: "conll", because: crossValidated, table: polish.conllTable },
  { name: "parent", because: crossValidated, table: polish.parentTable },
  { name: "first-name", because: crossValidated, table: polish.firstNameTable },
  {
    ...{ name: "importances", because: any(isPublishedCrete) },
    table: ofCrete(importanceTable),
    figure: ofCrete(importanceFigure),
  },

  {
    ...{ name: "entity", scope: "all", table: entity.linkingTable },
    because: (pools) => entity.evaluatedIn(pools, ["gold-azp", "gold-zeros"]),
  },
  {
    ...{ name: "plain-text", scope: "all", table: entity.plainTextTable },
    because: (pools) => entity.evaluatedIn(pools, ["text"]),
  },
  {
    ...{ name: "reliability", scope: "all", because: calibratedPools },
    figure: reliabilityFigure,
    table: calibrationTable,
  },
  { name: "everyday", scope: "all", because: entityOn("everyday"), table: everydayTable },
  { name: "languages", scope: "all", because: entityOn("everyday"), table: languagesTable },
  { name: "treebanks", scope: "all", because: entityOn("ud-sample"), table: treebanksTable },
  { name: "pronouns", because: entityOn("mzprt-zh"), table: pronounTable, figure: pronounFigure },
  { name: "entity-parts", because: entity.ablatedEntities, table: entity.partsTable },
  { name: "headline", scope: "all", because: headlinePools, table: headlineTable },
];

function drawByName<K extends "table" | "figure">(
  kind: K,
  name: string,
  runs: readonly Run[],
  options: PaperViewOptions,
): ReturnType<NonNullable<Drawing[K]>> {
  const makers = new Map(
    DRAWINGS.flatMap((it) => (it.call && it[kind] ? [[it.call, it[kind]]] : [])),
  );
  const make = makers.get(name);
  if (!make) throw unknownName(kind, name, [...makers.keys()]);
  const { corpus = [], trainedOn = [], testedOn = [] } = options;
  checkCorpusNames([corpus, trainedOn, testedOn].flat(), runs);
  return make(runs, options) as ReturnType<NonNullable<Drawing[K]>>;
}

type SharedName = "layers" | "ablations" | "encoders" | "transfer";
type PublishedName = "published-systems" | "published-genres";

/** A table of the first paper. What has no record reads "not run". */
export function paperTable(
  name: SharedName | PublishedName | "hyperparameters" | "systems" | "genres" | "claims",
  runs: readonly Run[] = [],
  options: PaperViewOptions = {},
): Table {
  return drawByName("table", name, runs, options);
}

export function paperFigure(
  name: SharedName | "transfer-layers",
  runs: readonly Run[],
  options: PaperViewOptions = {},
): Figure {
  return drawByName("figure", name, runs, options);
}
