/** The public API. What the docs and notebooks show of it keeps working in every later release. */
import * as corpusFetching from "./corpora/get.js";
import * as corpusLoading from "./corpora/load.js";
import * as embeddings from "./experiments/embeddings.js";
import * as evaluation from "./experiments/evaluate.js";
import * as crossValidation from "./experiments/cross-validate.js";
import * as detection from "./experiments/detection.js";
import * as predicting from "./model/predict.js";
import * as resolvingFiles from "./model/text/files.js";
import * as resolving from "./model/resolve.js";
import * as runs from "./experiments/run.js";
import * as sweeps from "./experiments/sweep.js";
import * as training from "./experiments/train.js";
import * as tokenizing from "./reports/papers/diagrams.js";
import * as reproducing from "./reports/papers/reproduce.js";
import { inCells } from "./reports/notebook/cell.js";

// Plain text
export const resolve: typeof resolving.resolve = inCells(resolving.resolve, 1);
export const resolveFiles: typeof resolvingFiles.resolveFiles = inCells(
  resolvingFiles.resolveFiles,
  1,
);
export const predict: typeof predicting.predict = inCells(predicting.predict, 1);
export { resolveAll, type ResolvedRecord } from "./model/text/records.js";
export { candidateTable, documentView, resolutionView } from "./reports/text-view.js";
export {
  type Answer,
  type Resolution,
  type ResolvedEntity,
  type ResolvedZero,
  type TextSpan,
  toCorefUD,
} from "./model/resolution.js";

// Corpora and documents
export const getCorpus: typeof corpusFetching.getCorpus = inCells(corpusFetching.getCorpus, 1);
export const getCorpora: typeof corpusFetching.getCorpora = inCells(corpusFetching.getCorpora, 1);
export const loadCorpus: typeof corpusLoading.loadCorpus = inCells(corpusLoading.loadCorpus, 1);
export { candidatesOf } from "./document/candidates.js";
export { convert } from "./corpora/load.js";
export { type Corpus, documentsOf } from "./corpora/corpus.js";
export { listCorpora } from "./corpora/get.js";
export { corpusFromNotation } from "./corpora/assemble.js";
export { stats } from "./corpora/stats.js";
export { antecedentsOf } from "./document/coreference.js";
export type {
  Document,
  Entity,
  Marks,
  Mention,
  Referent,
  Phrase,
  Sentence,
  Span,
  Token,
  Zero,
} from "./document/model.js";
export { spanText } from "./document/text.js";
export { parseDocument } from "./formats/notation/read.js";

// Experiments
export const embedCorpus: typeof embeddings.embedCorpus = inCells(embeddings.embedCorpus, 1);
export const embedZero: typeof embeddings.embedZero = inCells(embeddings.embedZero, 2);
export const evaluate: typeof evaluation.evaluate = inCells(evaluation.evaluate, 1);
export const runExperiment: typeof runs.runExperiment = inCells(runs.runExperiment, 1);
export const sweepLayers: typeof sweeps.sweepLayers = inCells(sweeps.sweepLayers, 1);
export const train: typeof training.train = inCells(training.train, 1);
export { doctor } from "./experiments/doctor.js";
export { score } from "./evaluation/score.js";
export type { RunRecord } from "./evaluation/record.js";
export { loadRuns, type Run } from "./evaluation/store.js";
export { defineResolver, type Scorer } from "./systems/systems.js";
export type { Example, Problem } from "./systems/resolver.js";

// Figures and tables
export { barFigure, lineFigure } from "./reports/charts.js";
export { comparisonFigure } from "./reports/results/comparison.js";
export { drawFigures, listResults } from "./reports/draw.js";
export { plainTextTable } from "./reports/results/entity.js";
export { reliabilityFigure } from "./reports/results/reliability.js";
export { mainRuns } from "./reports/results/selection.js";
export { featureTable } from "./reports/papers/designs.js";
export { toLatex } from "./reports/latex.js";
export { evaluationTable, resultsTable } from "./reports/results/results-table.js";
export type { Figure } from "./reports/figure.js";
export { type Table, toFrame } from "./reports/table.js";
export { genreFigure, genreTable } from "./reports/results/genres.js";
export { layerSweepFigure, layerTable } from "./reports/results/layers.js";
export { saveFigure, saveTable } from "./reports/save.js";
export { toCsv, toHtml, toMarkdown } from "./reports/table-formats.js";
export { pronounFigure, pronounTable } from "./reports/results/referents.js";
export { commandOf } from "./evaluation/command.js";
export { trainingFigure } from "./reports/results/training.js";

// Error analysis
export {
  compare,
  compareRuns,
  type Comparison,
  comparisonTable,
} from "./reports/errors/compare.js";
export {
  errorRows,
  loadNotes,
  rankingFigure,
  withNotes,
  zeroExample,
  zeroView,
} from "./reports/errors/errors.js";
export { findRuns } from "./reports/errors/names.js";
export type { Notes } from "./reports/errors/notes.js";
export { explorer, report } from "./reports/explorer/page.js";
export type { ErrorRow } from "./reports/errors/rows.js";
export { shareFigure, shareTable, sliceFigure, sliceTable } from "./reports/errors/slices.js";

// The first paper's tables and figures
export const tokenizerFigure: typeof tokenizing.tokenizerFigure = inCells(
  tokenizing.tokenizerFigure,
  1,
);
export const reproduce: typeof reproducing.reproduce = inCells(reproducing.reproduce, 1);
export { paperFigure, paperTable } from "./reports/drawings.js";
export { countsTable } from "./reports/papers/systems.js";
export { resolverFigure } from "./reports/papers/diagrams.js";

// The Polish paper
export const crossValidate: typeof crossValidation.crossValidate = inCells(
  crossValidation.crossValidate,
  1,
);
export const scoreDetectors: typeof detection.scoreDetectors = inCells(detection.scoreDetectors, 1);
export type { Detector } from "./systems/detectors.js";
export { minos } from "./systems/polish-paper/minos.js";
export { loadDetectionRecords } from "./evaluation/detection-record.js";
export {
  conllTable,
  detectionTable,
  firstNameTable,
  linkTypesTable,
  parentTable,
} from "./reports/papers/polish.js";
export { importanceFigure, importanceTable } from "./reports/papers/importances.js";

// Notebooks, progress and errors
export { withCellWork } from "./reports/notebook/cell.js";
export { show } from "./reports/notebook/show.js";
export { InputError } from "./support/errors.js";
export type { Progress, WorkOptions } from "./support/progress.js";
