import { isAnaphoric } from "../document/coreference.js";
import type { Document } from "../document/model.js";
import { sum } from "../support/collections.js";

export interface CorpusCounts {
  readonly documents: number;
  readonly sentences: number;
  /** Tokens, with punctuation and without zeros. */
  readonly words: number;
  readonly zeros: number;
  /** Zeros with an earlier overt mention in their entity. */
  readonly anaphoricZeros: number;
}

export function countsOf(documents: readonly Document[]): CorpusCounts {
  const total = (count: (document: Document) => number): number => sum(documents.map(count));
  return {
    documents: documents.length,
    sentences: total(({ sentences }) => sentences.length),
    words: total(({ sentences }) => sum(sentences.map(({ tokens }) => tokens.length))),
    zeros: total(({ zeros }) => zeros.length),
    anaphoricZeros: total((it) => it.zeros.filter((_, index) => isAnaphoric(it, index)).length),
  };
}
