import { candidatesOf, windowStart } from "../candidates/candidates.js";
import type { Document } from "../document/model.js";
import type { Encoder } from "../encoder/encoder.js";
import { type VectorOptions, Vectors } from "../encoder/vectors.js";
import type { Query } from "../encoder/windows.js";

/** Every zero is asked about, anaphoric or not, so that no label can change an input. */
export function queriesOf(document: Document): Query[] {
  return document.zeros.map((zero) => ({
    zero,
    firstSentence: windowStart(document, zero.sentence),
    spans: candidatesOf(document, zero),
  }));
}

/** The vectors of these documents' zeros and their candidates. */
export function openVectors(
  encoder: Encoder,
  documents: Iterable<Document>,
  options: VectorOptions,
): Promise<Vectors> {
  const queries = [...new Set(documents)].map((each) => [each, queriesOf(each)] as const);
  return Vectors.open(encoder, new Map(queries), options);
}
