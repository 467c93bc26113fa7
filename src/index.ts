/** The public API. What is exported here keeps working in every later release. */
import * as corpusFetching from "./corpora/get.js";
import * as corpusLoading from "./corpora/load.js";
import * as embeddings from "./experiments/embeddings.js";
import * as evaluation from "./experiments/evaluate.js";
import * as crossValidation from "./experiments/polish/cross-validate.js";
import * as detection from "./experiments/polish/detection.js";
import * as resolving from "./experiments/resolve.js";
import * as runs from "./experiments/run.js";
import * as sweeps from "./experiments/sweep.js";
import * as training from "./experiments/train.js";
import * as tokenizing from "./figures/paper/tokenizer-figure.js";
import { inCells } from "./notebook/long-work.js";

// Plain text
export const resolve: typeof resolving.resolve = inCells(resolving.resolve, 1);
export { resolutionView } from "./analysis/views/resolution.js";
export { type Resolution, type ResolvedZero, type TextSpan, toCorefUD } from "./text/resolution.js";

// Corpora and documents
export const getCorpus: typeof corpusFetching.getCorpus = inCells(corpusFetching.getCorpus, 1);
export const loadCorpus: typeof corpusLoading.loadCorpus = inCells(corpusLoading.loadCorpus, 1);
export { candidatesOf } from "./candidates/candidates.js";
export { convert } from "./corpora/convert.js";
export { type Corpus, documentsOf } from "./corpora/corpus.js";
export { listCorpora } from "./corpora/get.js";
export { corpusFromNotation } from "./corpora/from-notation.js";
export { stats } from "./corpora/stats.js";
export { antecedentsOf } from "./document/coreference.js";
export type {
  Document,
  Entity,
  Mention,
  Phrase,
  Sentence,
  Span,
  Token,
  Zero,
} from "./document/model.js";
export { spanText } from "./document/text.js";
export { parseDocument } from "./formats/notation.js";

// Experiments
export const embedCorpus: typeof embeddings.embedCorpus = inCells(embeddings.embedCorpus, 1);
export const embedZero: typeof embeddings.embedZero = inCells(embeddings.embedZero, 2);
export const evaluate: typeof evaluation.evaluate = inCells(evaluation.evaluate, 1);
export const runExperiment: typeof runs.runExperiment = inCells(runs.runExperiment, 1);
export const sweepLayers: typeof sweeps.sweepLayers = inCells(sweeps.sweepLayers, 1);
export const train: typeof training.train = inCells(training.train, 1);
export { doctor } from "./experiments/doctor.js";
export { score } from "./experiments/score.js";
export type { RunRecord } from "./records/record.js";
export { loadRuns, type Run } from "./records/store.js";
export { defineResolver, type Scorer } from "./resolvers/custom.js";
export type { Example, Problem } from "./resolvers/resolver.js";

// Figures and tables
export { barFigure, lineFigure } from "./figures/charts.js";
export { comparisonFigure } from "./figures/comparison.js";
export { drawFigures, listResults } from "./figures/draw.js";
export { reliabilityFigure } from "./figures/entity/reliability.js";
export { plainTextTable } from "./figures/entity/tables.js";
export { evaluationTable } from "./figures/evaluation-table.js";
export type { Figure } from "./figures/figure.js";
export { toFrame } from "./figures/frame.js";
export { genreFigure, genreTable } from "./figures/genres.js";
export { layerSweepFigure } from "./figures/layer-sweep.js";
export { layerTable } from "./figures/layer-table.js";
export { resultsTable } from "./figures/results-table.js";
export { saveFigure, saveTable } from "./figures/save.js";
export type { Table } from "./figures/table.js";
export { toCsv, toHtml, toLatex, toMarkdown } from "./figures/table-formats.js";
export { trainingFigure } from "./figures/training.js";

// Error analysis
export { compare } from "./analysis/compare.js";
export { compareRuns, type Comparison, comparisonTable } from "./analysis/comparison.js";
export { errorRows, zeroView } from "./analysis/errors.js";
export { explorer } from "./analysis/explorer/page.js";
export { rankingFigure } from "./analysis/ranking-figure.js";
export { report } from "./analysis/report.js";
export type { ErrorRow } from "./analysis/rows.js";
export { shareFigure, sliceFigure } from "./analysis/slice-figures.js";
export { shareTable, sliceTable } from "./analysis/tables.js";

// The first paper's tables and figures
export const tokenizerFigure: typeof tokenizing.tokenizerFigure = inCells(
  tokenizing.tokenizerFigure,
  1,
);
export { paperFigure, paperTable } from "./figures/paper/by-name.js";
export { countsTable } from "./figures/paper/counts.js";
export { resolverFigure } from "./figures/paper/resolver-figure.js";

// The Polish paper
export const crossValidate: typeof crossValidation.crossValidate = inCells(
  crossValidation.crossValidate,
  1,
);
export const scoreDetectors: typeof detection.scoreDetectors = inCells(detection.scoreDetectors, 1);
export type { Detector } from "./detectors/detector.js";
export { minos } from "./detectors/minos/minos.js";
export { loadDetectionRecords } from "./experiments/polish/detection-record.js";
export { detectionTable } from "./figures/polish/detection.js";
export { importanceFigure, importanceTable } from "./figures/polish/importances.js";
export {
  conllTable,
  firstNameTable,
  linkTypesTable,
  parentTable,
} from "./figures/polish/tables.js";

// Notebooks, progress and errors
export { withCellWork } from "./notebook/cell-work.js";
export { show } from "./notebook/show.js";
export { InputError } from "./support/errors.js";
export type { Progress, WorkOptions } from "./support/progress.js";
