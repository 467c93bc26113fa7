import type { Document, Span } from "../document/model.js";
import type { Encoder } from "../encoder/encoder.js";
import { PieceStates } from "../encoder/piece-states.js";
import type { Query } from "../encoder/windows.js";
import type { WorkOptions } from "../support/progress.js";
import { queriesOf } from "./embeddings.js";

export interface StateOptions extends WorkOptions {
  readonly layers: readonly number[];
  /** The spans to place for a zero. Its candidates by default. */
  readonly spansOf?: (document: Document, query: Query) => readonly Span[];
}

/** Every piece's state in the paper's windows, for both of BERT's adaptation modes. */
export function openWindowStates(
  encoder: Encoder,
  documents: Iterable<Document>,
  options: StateOptions,
): Promise<PieceStates> {
  const { layers, spansOf = (_, query) => query.spans } = options;
  const asked = (document: Document): Query[] =>
    queriesOf(document).map((query) => ({ ...query, spans: spansOf(document, query) }));
  const queries = [...new Set(documents)].map((each) => [each, asked(each)] as const);
  return PieceStates.open(encoder, new Map(queries), layers, options);
}
