import { embedCorpus as embedAll, embedZero as embedOne } from "./experiments/embeddings.js";
import { evaluate as evaluateSystem } from "./experiments/evaluate.js";
import { runExperiment as runOne } from "./experiments/run.js";
import { sweepLayers as sweep } from "./experiments/sweep.js";
import { train as trainSystem } from "./experiments/train.js";
import { inCells } from "./notebook/long-work.js";

export * from "./index.sample.js";
export * from "./index.corpora.js";
export * from "./index.figures.js";
export * from "./index.metrics.js";
export * from "./index.analysis.js";

export { candidatesOf } from "./candidates/candidates.js";
export { antecedentsOf } from "./document/coreference.js";
export { spanText } from "./document/text.js";
export { doctor } from "./experiments/doctor.js";
export { loadRuns } from "./records/store.js";
export { defineResolver } from "./resolvers/custom.js";
export { evaluationTable } from "./figures/evaluation-table.js";

export const embedCorpus: typeof embedAll = inCells(embedAll, 1);
export const embedZero: typeof embedOne = inCells(embedOne, 2);
export const evaluate: typeof evaluateSystem = inCells(evaluateSystem, 1);
export const runExperiment: typeof runOne = inCells(runOne, 1);
export const sweepLayers: typeof sweep = inCells(sweep, 1);
export const train: typeof trainSystem = inCells(trainSystem, 1);
