import { isFiniteVerb } from "../document/agreement.js";
import type { Token } from "../document/model.js";
import { type Detector, zerosOnVerbs } from "./detector.js";

/** The finite verbs, without forms that never have a subject, such as "zrobiono" and "trzeba". */
export function personalVerbs(tokens: readonly Token[]): number[] {
  return tokens.flatMap((token, index) => {
    const { Person, VerbType } = token.features ?? {};
    return isFiniteVerb(token) && Person !== "0" && VerbType !== "Quasi" ? [index] : [];
  });
}

/** The baseline: every finite verb has a zero subject. */
export const everyFiniteVerb: Detector = {
  name: "every-finite-verb",
  version: "1",
  accepts: ({ sentences }) => sentences.some(({ tokens }) => tokens.some(isFiniteVerb)),
  detect: async (document) => zerosOnVerbs(document, personalVerbs),
};
