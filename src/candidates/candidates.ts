import { endsBefore } from "../document/coreference.js";
import type { Document, Phrase, Syntax, Zero } from "../document/model.js";
import { distinctSpans } from "../document/text.js";
import { memoize, range } from "../support/collections.js";
import { constituentPhrases } from "./constituents.js";
import { dependencyPhrases } from "./dependencies.js";
import { taggedPhrases } from "./tags.js";

/** The first paper looks at the zero's sentence and the two before (section 3.3). */
const SENTENCES_BACK = 2;

const PHRASE_FINDERS: Record<Syntax, (document: Document, sentence: number) => readonly Phrase[]> =
  {
    constituents: constituentPhrases,
    phrases: (document, sentence) => document.sentences[sentence]!.phrases ?? [],
    dependencies: dependencyPhrases,
    tags: taggedPhrases,
  };

const knownPhrases = memoize((): Map<number, readonly Phrase[]> => new Map());

/** A sentence's noun phrases in text order, each span once. They never depend on coreference. */
export function phrasesOf(document: Document, sentence: number): readonly Phrase[] {
  const known = knownPhrases(document.sentences);
  if (!known.has(sentence)) {
    known.set(sentence, distinctSpans(PHRASE_FINDERS[document.syntax](document, sentence)));
  }
  return known.get(sentence)!;
}

/** The first sentence in which a zero of `sentence` may find a candidate. */
export function windowStart({ sentences }: Document, sentence: number): number {
  let start = sentence;
  for (let taken = 0; start > 0 && taken < SENTENCES_BACK;) {
    // A parenthesis belongs to the sentence before it, so stepping out of one is free.
    if (!sentences[start--]!.parenthetical) taken++;
  }
  while (start > 0 && sentences[start]!.parenthetical) start--;
  return start;
}

/** The phrases of a zero's window that end at or before it, in text order. */
export function candidatesOf(document: Document, zero: Zero): Phrase[] {
  return range(windowStart(document, zero.sentence), zero.sentence + 1)
    .flatMap((sentence) => phrasesOf(document, sentence))
    .filter((phrase) => endsBefore(phrase, zero));
}
