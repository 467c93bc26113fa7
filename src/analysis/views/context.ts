import type { Span } from "../../document/model.js";
import { directionOf } from "../../languages/script.js";
import { range } from "../../support/collections.js";
import type { Case, Text } from "../casebook.js";
import { gapIn } from "../rows.js";
import { GOLD, label, PREDICTED } from "./marks.js";
import { type Markup, markup } from "./markup.js";

const SENTENCES_BEFORE = 2;
const GAP = "border:2px solid #888888;border-radius:5px;padding:0 3px;margin:0 2px";

function sentenceMarkup(text: Text, zero: Case, sentence: number, chosen?: Span): Markup {
  const words = text.sentences[sentence]!;
  const inSentence = (span?: Span): span is Span => span?.sentence === sentence;
  const [golds, predicted] = [zero.antecedents.filter(inSentence), [chosen].filter(inSentence)];
  const styleOver = (from: number, to: number): string => {
    const covers = ({ start, end }: Span): boolean => start <= from && to < end;
    return (golds.some(covers) ? GOLD : "") + (predicted.some(covers) ? PREDICTED : "");
  };
  const styled = (content: Markup | string, style: string): Markup =>
    style && content ? markup`<span style="${style}">${content}</span>` : markup`${content}`;
  const isOwn = sentence === zero.sentence;
  const gap = markup`<b dir="ltr" style="${GAP}">Ø</b>${gapIn(words, zero.position).slice(1)}`;
  // Word by word, since spans may cross. Nothing comes between the pieces of an Arabic word.
  const pieces = words.map((spaced, at) => {
    const word = spaced.trimEnd();
    const endsHere = ({ end }: Span): boolean => end === at + 1;
    return [
      isOwn && at === zero.position && gap,
      styled(isOwn && at === zero.predicate ? markup`<b>${word}</b>` : word, styleOver(at, at)),
      golds.some(endsHere) && label("gold"),
      predicted.some(endsHere) && label("predicted"),
      styled(spaced.slice(word.length), styleOver(at, at + 1)),
    ];
  });
  return markup`<div>${pieces}${isOwn && zero.position === words.length && gap}</div>`;
}

/** The zero's sentence and those before it, and the gold's and the prediction's however far. */
export function contextMarkup(text: Text, zero: Case, chosen?: Span): Markup {
  const near = range(Math.max(0, zero.sentence - SENTENCES_BEFORE), zero.sentence + 1);
  const far = [zero.gold, chosen].flatMap((span) => span?.sentence ?? []);
  const shown = [...new Set([...far, ...near])].sort((a, b) => a - b);
  const lines = shown.map((sentence, at) => [
    at > 0 && shown[at - 1] !== sentence - 1 && markup`<div>⋯</div>`,
    sentenceMarkup(text, zero, sentence, chosen),
  ]);
  const direction = directionOf(shown.flatMap((at) => text.sentences[at]!).join(""));
  const [align, size] = direction === "rtl" ? ["right", 19] : ["left", 16];
  const style = `text-align:${align};font-size:${size}px;line-height:2;margin:8px 0`;
  return markup`<div class="context" dir="${direction}" lang="${text.language}" style="${style}">${lines}</div>`;
}
