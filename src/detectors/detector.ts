import type { Document, Token, Zero } from "../document/model.js";

/** Finds where zeros are. It reads a document's words, and never its zeros or entities. */
export interface Detector {
  readonly name: string;
  /** Must change whenever the behaviour does. */
  readonly version: string;
  /** Whether the document has the language and tags that the detector needs. */
  accepts(document: Document): boolean;
  /** In text order. */
  detect(document: Document): Promise<Zero[]>;
}

/** A zero subject on each verb that `select` names in a sentence. */
export function zerosOnVerbs(
  { sentences }: Document,
  select: (tokens: readonly Token[]) => readonly number[],
): Zero[] {
  return sentences.flatMap(({ tokens }, sentence) =>
    select(tokens).map((verb): Zero => {
      return { sentence, position: verb, marking: "verb", predicate: verb, role: "subject" };
    }),
  );
}
