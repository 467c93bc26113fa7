export { corpusFromNotation } from "./corpora/sample.js";
export { type NotationOptions, parseDocument } from "./formats/notation.js";
