/** What was found in a plain text, by offsets in that text. */
import { writeConllu } from "../formats/conllu/write.js";
import type { Document, Mention, Phrase, Role } from "../document/model.js";
import { gapWord, predicateWord, spanWords, wordText } from "../document/reading.js";
import type { TextRange } from "../document/segmentation.js";
import { compareSpans } from "../document/text.js";
import { connectedComponents } from "../formats/graphs.js";
import { wordOrderOf } from "../languages/word-order.js";
import type { ReadText } from "../resolvers/resolver.js";
import { groupBy } from "../support/collections.js";
import { fillerOf } from "./filler.js";

/** Offsets count UTF-16 units of the input, as `String.slice` does. */
export interface TextSpan {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface ResolvedZero {
  /** Where the unsaid word would stand. */
  readonly offset: number;
  readonly role: Role;
  readonly predicate: TextSpan;
  /** Null where nothing earlier in the text is what the zero refers to. */
  readonly antecedent: TextSpan | null;
  /** The name or fullest phrase in the antecedent's chain. */
  readonly filler: TextSpan | null;
  /** That there is such a zero and that `antecedent` is right. */
  readonly probability: number;
}

export interface Resolution {
  readonly text: string;
  /** The text with each zero's filler in brackets, or `[Ø]`. */
  readonly filled: string;
  /** In text order. */
  readonly zeros: readonly ResolvedZero[];
  /** The same findings on sentences and tokens, with each zero's chain as an entity. */
  readonly document: Document;
}

const UNSPACED = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]/u;

function resolvedZeros({ detection, zeros }: ReadText): ResolvedZero[] {
  const { text, words } = detection.text;
  const span = ({ start, end }: TextRange): TextSpan => ({
    start,
    end,
    text: text.slice(start, end),
  });
  const phraseSpan = (phrase: Phrase): TextSpan => {
    const { start, end } = spanWords(detection, phrase);
    return span({ start: words[start]!.start, end: words[end - 1]!.end });
  };
  return detection.document.zeros.map((zero, index) => {
    const { chain, probability } = zeros[index]!;
    const verb = predicateWord(detection, zero);
    const { verbFirst } = wordOrderOf("und", wordText(detection.text, verb));
    const filler = fillerOf(detection, chain);
    return {
      offset: verbFirst ? words[verb]!.end : words[gapWord(detection, zero)]!.start,
      role: zero.role,
      predicate: span(words[verb]!),
      antecedent: chain[0] ? phraseSpan(chain[0]) : null,
      filler: filler ? span(filler.range) : null,
      probability: Number(probability.toFixed(4)),
    };
  });
}

function fillIn(text: string, zeros: readonly ResolvedZero[]): string {
  let done = 0;
  const parts = zeros.map(({ offset, predicate, filler }) => {
    const before = text.slice(done, (done = offset));
    const label = `[${filler?.text.replace(/\s+/g, " ") ?? "Ø"}]`;
    if (offset === predicate.end) return `${before} ${label}`;
    return before + label + (UNSPACED.test(predicate.text) ? "" : " ");
  });
  return parts.join("") + text.slice(done);
}

/** A mention that starts in an earlier one and ends beyond it is left out: CorefUD cannot say that. */
function mentionsOf(phrases: readonly Phrase[]): Mention[] {
  const bySentence = groupBy(phrases.toSorted(compareSpans), ({ sentence }) => sentence);
  return [...bySentence.values()].flatMap((own) => {
    const mentions: Mention[] = [];
    for (const { sentence, start, end, head } of own) {
      const crosses = mentions.some((earlier) => start < earlier.end && end > earlier.end);
      if (!crosses) mentions.push({ sentence, start, end, head });
    }
    return mentions;
  });
}

function linkedDocument({ detection, zeros }: ReadText, language?: string): Document {
  const links = zeros.flatMap(({ chain }, zero) =>
    [zero, ...chain].map((member): [Phrase | number, Phrase | number] => [member, zero]),
  );
  const entities = connectedComponents(links).map((members, index) => ({
    id: `e${index + 1}`,
    mentions: mentionsOf(members.filter((member) => typeof member !== "number")),
    zeros: members.filter((member) => typeof member === "number").sort((a, b) => a - b),
  }));
  // The tagger's word classes and morphology are working guesses, not annotation to pass on.
  const sentences = detection.document.sentences.map(({ tokens, phrases }) => ({
    tokens: tokens.map(({ form, spaceAfter }) => ({ form, spaceAfter })),
    phrases,
  }));
  return { ...detection.document, ...(language && { language }), sentences, entities };
}

export function resolutionOf(read: ReadText, language?: string): Resolution {
  const { text } = read.detection.text;
  const zeros = resolvedZeros(read);
  return { text, filled: fillIn(text, zeros), zeros, document: linkedDocument(read, language) };
}

/** CoNLL-U with empty nodes and entities. A text without words gives an empty string. */
export function toCorefUD({ document }: Resolution): string {
  return document.sentences.length > 0 ? writeConllu([document]) : "";
}
