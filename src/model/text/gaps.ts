/** A model's findings in a script, with what the model cannot know: who speaks, and the language. */
import type { Mention, Phrase, Zero } from "../../document/model.js";
import { phraseKind } from "../../document/morphology.js";
import {
  gapWord,
  headWord,
  predicateWord,
  type Reading,
  spanWords,
  wordText,
} from "../../document/plain-text.js";
import type { TextRange } from "../../document/segmentation.js";
import { compareSpans } from "../../document/text.js";
import type { Turn } from "../../document/turns.js";
import { identifyLanguage } from "../../languages/identify.js";
import { languageOf, wordOrderOf } from "../../languages/languages.js";
import { PAUSE } from "../../languages/script.js";
import { pronounOf } from "../../languages/pronouns.js";
import { countWhile, groupBy } from "../../support/collections.js";
import type { Findings } from "../entity.js";
import { type Filler, fillerOf } from "./filler.js";
import { pastLabel, type Script, turnAt, wordFrom } from "./script.js";

/** A zero and its answer. Ranges count the script's characters. */
export interface Gap {
  readonly zero: Zero;
  readonly verb: number;
  /** The word that the gap stands before, or with `follows` after. */
  readonly word: number;
  readonly follows: boolean;
  readonly language: string | undefined;
  readonly probability: number;
  readonly antecedent?: TextRange;
  /** `probability` is that the gap is real and stands for these words. */
  readonly filler?: Omit<Filler, "phrase"> & { readonly probability: number };
  readonly pronoun?: { readonly word: string; readonly probability: number };
  /** Whose label the filler is. */
  readonly speaker?: string;
}

export interface Chain {
  readonly mentions: readonly Mention[];
  /** Indices of gaps. */
  readonly zeros: readonly number[];
}

/** Below this, a form that serves for any gender is preferred to one that shows it. */
const SURE_OF_GENDER = 0.8;

/** Whether a quotation is open at the end of a turn's words. One around all of them is no quotation. */
function isQuoting(said: string): boolean {
  const marks = said.replace(/^[:：\s]*["“„«「]?/u, "").match(/["“”„«»「」『』]/gu) ?? [];
  return marks.length % 2 === 1;
}

/** The turn whose label names "I", or "you" where two speak. "We" and a plural "you" stay open. */
function turnMeant(
  script: Script,
  speakers: Map<string, Turn[]>,
  zero: Zero,
  at: number,
): Turn | undefined {
  const turn = turnAt(script, at);
  if (!turn || (zero.person ?? 3) === 3 || zero.number === "plural") return undefined;
  if (isQuoting(script.plain.text.slice(turn.label.end, at))) return undefined;
  if (zero.person === 1) return turn;
  if (speakers.size !== 2) return undefined;
  const others = [...speakers.values()].find(([first]) => first!.speaker !== turn.speaker)!;
  return others[Math.max(0, countWhile(others, ({ start }) => start < at) - 1)];
}

/** The word that a gap stands before: never in a label, or before a word that leans backwards. */
function placeOf(script: Script, word: number, verb: number, language?: string): number {
  const { postpositions } = languageOf(language);
  const leansBack = (at: number): boolean =>
    (postpositions?.has(wordText(script.plain, at)) ?? false) &&
    at > 0 &&
    /\p{L}/u.test(wordText(script.plain, at - 1));
  let place = pastLabel(script, word);
  const first = place;
  while (place < verb && leansBack(place)) place++;
  while (place > first && place < verb && /^\p{P}/u.test(wordText(script.plain, place))) place++;
  return place;
}

/** The characters of a mention, which never start in a label and run on beyond it. */
export function rangeOf(script: Script, reading: Reading, mention: Mention): TextRange {
  const { words } = script.plain;
  // AnCora counts the commas around an apposition as part of it, and so does the tagger.
  const separates = (word: number): boolean => PAUSE.test(wordText(script.plain, word));
  let { start, end } = spanWords(reading, mention);
  while (end - start > 1 && separates(start)) start++;
  while (end - start > 1 && separates(end - 1)) end--;
  const first = pastLabel(script, start);
  return { start: words[first < end ? first : start]!.start, end: words[end - 1]!.end };
}

function pronounFor(
  zero: Zero,
  sureness: Findings["zeros"][number]["sureness"],
  { language, fromVerb, confidence }: { language?: string; fromVerb: string; confidence: number },
): Gap["pronoun"] {
  const probability = confidence * sureness.person * sureness.number;
  const word = pronounOf(language, zero, zero.role, fromVerb);
  const unmarked = pronounOf(language, { ...zero, gender: undefined }, zero.role, fromVerb);
  if (unmarked && (word === unmarked || sureness.gender < SURE_OF_GENDER)) {
    return { word: unmarked, probability };
  }
  return word ? { word, probability: probability * sureness.gender } : undefined;
}

function labelMention(script: Script, { wordTokens }: Reading, { label }: Turn): Mention {
  const [first, end] = [wordFrom(script, label.start), wordFrom(script, label.end)];
  const { sentence, position } = wordTokens[end - 1]!;
  const start = Math.max(0, position - (end - 1 - first));
  return { sentence, start, end: position + 1, head: position };
}

/** A speaker's labels, zeros and pronouns are one chain, whatever the model linked them to. */
function withSpeakers(
  chains: readonly Chain[],
  gaps: readonly Gap[],
  labelsOf: (speaker: string) => Mention[],
): Chain[] {
  const speakerOf = (zero: number): string | undefined => gaps[zero]!.speaker;
  const ownerOf = ({ zeros }: Chain): string | undefined =>
    zeros.every((zero) => speakerOf(zero) === speakerOf(zeros[0]!) && gaps[zero]!.antecedent)
      ? gaps[zeros[0] ?? -1]?.speaker
      : undefined;
  const byOwner = groupBy(chains, ownerOf);
  const spoken = [...groupBy(gaps.keys(), speakerOf)].flatMap(([speaker, zeros]): Chain[] => {
    if (speaker === undefined) return [];
    const said = (byOwner.get(speaker) ?? []).flatMap(({ mentions }) => mentions);
    return [{ mentions: [...labelsOf(speaker), ...said].sort(compareSpans), zeros }];
  });
  const others = (byOwner.get(undefined) ?? []).map(({ mentions, zeros }) => ({
    mentions,
    zeros: zeros.filter((zero) => speakerOf(zero) === undefined),
  }));
  return [...others, ...spoken].filter(({ mentions, zeros }) => mentions.length + zeros.length > 1);
}

/** Leaves out zeros that are less sure than `threshold`, and whatever the model found in a label. */
export async function gapsOf(
  script: Script,
  { detection, zeros, entities }: Findings,
  threshold: number,
): Promise<{ gaps: Gap[]; chains: Chain[] }> {
  const { text, words, sentences } = script.plain;
  const isSaid = (word: number): boolean => pastLabel(script, word) === word;
  const isSaidPhrase = (mention: Mention): boolean => isSaid(headWord(detection, mention));
  const speakers = groupBy(script.turns, ({ speaker }) => speaker);
  const languageIn = async ({ start, end }: TextRange): Promise<string | undefined> => {
    if (script.isLanguageGiven || !script.language || sentences.length === 1)
      return script.language;
    const first = words[pastLabel(script, start)]!;
    return identifyLanguage(text.slice(first.start, words[end - 1]!.end), script.language);
  };
  const phraseFiller = (chain: readonly Phrase[], probability: number): Gap["filler"] => {
    const filler = fillerOf(detection, chain);
    if (!filler) return undefined;
    const { start } = rangeOf(script, detection, filler.phrase);
    const range = { ...filler.range, start: Math.max(start, filler.range.start) };
    return { ...filler, range, probability };
  };

  const gaps: Gap[] = [];
  const kept = new Map<number, number>();
  for (const [index, zero] of detection.document.zeros.entries()) {
    const { probability, sureness, chain: linked } = zeros[index]!;
    const verb = predicateWord(detection, zero);
    if (Number(probability.toFixed(4)) < threshold || !isSaid(verb)) continue;
    const sentence = sentences[zero.sentence]!;
    const language = await languageIn(sentence);
    // Persian and Urdu share Arabic's script, but end in their verbs.
    const follows =
      wordOrderOf("und", wordText(script.plain, verb)).verbFirst &&
      !/^(fa|ur)$/.test(language ?? "");
    const confidence = detection.confidence?.[index] ?? 1;
    const fromVerb = text.slice(words[verb]!.start, words[sentence.end - 1]!.end);
    const meant = turnMeant(script, speakers, zero, words[verb]!.start);
    const chain = linked
      .filter(isSaidPhrase)
      .filter((phrase) => !meant || phraseKind(detection.document, phrase) === "pronoun");
    const named = confidence * sureness.person * (sureness.number || 1);
    kept.set(index, gaps.length);
    gaps.push({
      zero,
      verb,
      word: follows ? verb : placeOf(script, gapWord(detection, zero), verb, language),
      follows,
      language,
      probability,
      antecedent: chain[0] && rangeOf(script, detection, chain[0]),
      filler: meant
        ? { range: meant.label, isPronoun: false, isName: true, probability: named }
        : phraseFiller(chain, Math.min(probability, sureness.person || 1)),
      pronoun: pronounFor(zero, sureness, { language, fromVerb, confidence }),
      speaker: meant?.speaker,
    });
  }

  const found = entities.map((entity) => ({
    mentions: entity.mentions.filter(isSaidPhrase),
    zeros: entity.zeros.flatMap((zero) => kept.get(zero) ?? []),
  }));
  const labelsOf = (speaker: string): Mention[] =>
    speakers.get(speaker)!.map((turn) => labelMention(script, detection, turn));
  const firstWord = ({ mentions, zeros }: Chain): number =>
    Math.min(
      mentions[0] ? spanWords(detection, mentions[0]).start : Infinity,
      gaps[zeros[0] ?? -1]?.word ?? Infinity,
    );
  const chains = withSpeakers(found, gaps, labelsOf).sort((a, b) => firstWord(a) - firstWord(b));
  return { gaps, chains };
}
