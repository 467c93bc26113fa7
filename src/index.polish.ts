import { crossValidate as crossValidateSystem } from "./experiments/polish/cross-validate.js";
import { scoreDetectors as scoreAllDetectors } from "./experiments/polish/detection.js";
import { inCells } from "./notebook/long-work.js";

export type { Detector } from "./detectors/detector.js";
export { minos } from "./detectors/minos/minos.js";
export type { CrossValidationOptions } from "./experiments/polish/cross-validate.js";
export {
  type DetectionRecord,
  loadDetectionRecords,
} from "./experiments/polish/detection-record.js";
export { detectionTable } from "./figures/polish/detection.js";
export { importanceFigure, importanceTable } from "./figures/polish/importances.js";
export {
  conllTable,
  firstNameTable,
  linkTypesTable,
  parentTable,
} from "./figures/polish/tables.js";
export { creteTuned } from "./resolvers/crete/resolver.js";
export { clusterRule } from "./resolvers/stand-ins/rules.js";

export const crossValidate: typeof crossValidateSystem = inCells(crossValidateSystem, 1);
export const scoreDetectors: typeof scoreAllDetectors = inCells(scoreAllDetectors, 1);
