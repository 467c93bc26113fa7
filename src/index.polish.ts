export type { Detector } from "./detectors/detector.js";
export { minos } from "./detectors/minos/minos.js";
export { crossValidate, type CrossValidationOptions } from "./experiments/polish/cross-validate.js";
export { type DetectionOptions, scoreDetectors } from "./experiments/polish/detection.js";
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
