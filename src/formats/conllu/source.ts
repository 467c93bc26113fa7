import type { Document } from "../../document/model.js";

export const FORMAT = "conllu";

/** What is kept in `Document.source`. */
export interface ConlluSource {
  readonly file: string;
  /** The document's own lines. */
  readonly text: string;
  /** The `global.Entity` in force at its last sentence, if the file declares one. */
  readonly fields?: string;
  /** The document as it was read, by which later changes are noticed. */
  readonly read: Pick<Document, "sentences" | "zeros" | "entities">;
}

export function sourceOf({ source }: Document): ConlluSource | undefined {
  return source?.format === FORMAT ? (source.data as ConlluSource) : undefined;
}
