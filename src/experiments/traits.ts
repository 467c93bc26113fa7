import { clauseHead, hasParsedSubject } from "../detectors/clauses.js";
import type { Document } from "../document/model.js";
import type { Prediction } from "../records/predictions.js";

/** Adds what tables split zeros by, so that they can be drawn without the corpus. */
export function withTraits(
  predictions: readonly Prediction[],
  documents: readonly Document[],
): Prediction[] {
  const byId = new Map(documents.map((document) => [document.id, document]));
  return predictions.map((prediction) => {
    const { zeros, sentences } = byId.get(prediction.document)!;
    const zero = zeros[prediction.zero ?? -1];
    if (!zero) return prediction;
    const { tokens } = sentences[zero.sentence]!;
    const isGiven =
      zero.predicate !== undefined && hasParsedSubject(tokens, clauseHead(tokens, zero.predicate));
    const traits = [
      zero.role,
      ...(isGiven ? ["parsed-subject"] : []),
      ...(prediction.traits ?? []),
    ];
    return { ...prediction, traits };
  });
}
