/**
 * What the tagger found, as a document with phrases and zeros, and how that matches a corpus's
 * labels.
 */
import { maxBy, range, takeWhile } from "es-toolkit";
import { phrasesOf } from "../document/candidates.js";
import { marksOf } from "../document/coreference.js";
import type {
  Constituent,
  Document,
  Mention,
  Phrase,
  Sentence,
  Token,
  Zero,
} from "../document/model.js";
import { AGREEMENT_FEATURES, type InnerKind, innerKind } from "../document/morphology.js";
import {
  headWord,
  predicateToken,
  predicateWord,
  type Reading,
  readingOf,
  wordText,
} from "../document/plain-text.js";
import type { TextRange } from "../document/segmentation.js";
import { clauseHead } from "../document/syntax.js";
import { compareSpans } from "../document/text.js";
import { languageOfScript } from "../languages/script.js";
import { groupBy } from "../support/collections.js";
import { type EntityOptions, uses } from "./options.js";
import { Tagging, ZERO_ROLES, zeroRole } from "./tags.js";

/** How far before its predicate a gap may stand, past a negation, clitics or adverbials. */
const GAP_REACH = 10;

/** A person, number or gender that is less likely counts as not shown, and so agrees with any. */
const SURE_AGREEMENT = 0.9;
const WORDLIKE = /[\p{L}\p{N}]/u;

function tokenOf(tagging: Tagging, word: number, isPredicate: boolean, least: number): Token {
  const { words } = tagging.text;
  const form = wordText(tagging.text, word);
  const token = { form, spaceAfter: words[word + 1]?.start !== words[word]!.end };
  if (!isPredicate && !tagging.extents.has(word)) return token;
  const features = AGREEMENT_FEATURES.flatMap((name) => {
    const value = tagging.tag(word, name);
    return value && Math.max(...tagging.shares(word, name)) >= least ? [[name, value]] : [];
  });
  const nominal = tagging.tag(word, "kind") === "pronoun" ? "PRON" : "NOUN";
  return { ...token, upos: isPredicate ? "VERB" : nominal, features: Object.fromEntries(features) };
}

function phrasesIn(tagging: Tagging, { start, end }: TextRange, sentence: number): Phrase[] {
  return range(start, end).flatMap((head): Phrase[] => {
    const extent = tagging.extents.get(head);
    if (!extent || !WORDLIKE.test(wordText(tagging.text, head))) return [];
    const kind = tagging.tag(head, "kind");
    const span = { sentence, start: extent.start - start, end: extent.end - start };
    const name = kind !== "noun" && kind !== "pronoun" && { nameType: kind };
    return [{ ...span, head: head - start, role: tagging.tag(head, "role"), ...name }];
  });
}

function innerMentionsIn(
  tagging: Tagging,
  { start, end }: TextRange,
  sentence: number,
): [Phrase, InnerKind][] {
  return range(0, end - start).flatMap((head): [Phrase, InnerKind][] => {
    const kind = tagging.tag(start + head, "inner");
    if (!kind || tagging.extents.has(start + head)) return [];
    return [[{ sentence, start: head, end: head + 1, head, role: "other" }, kind]];
  });
}

function zerosIn(
  tagging: Tagging,
  { start, end }: TextRange,
  sentence: number,
  threshold: number,
): { zero: Zero; confidence: number }[] {
  const gapScore = (word: number): number => tagging.probability(word, "gap");
  let earliest = start;
  return range(start, end).flatMap((word) => {
    const roles = ZERO_ROLES.filter((role) => tagging.probability(word, role) > threshold);
    if (roles.length === 0 || !WORDLIKE.test(wordText(tagging.text, word))) return [];
    const places = range(Math.max(earliest, word - GAP_REACH), word + 1);
    const gap = places.reduce((a, b) => (gapScore(b) >= gapScore(a) ? b : a));
    earliest = word + 1;
    const place = { sentence, position: gap - start, predicate: word - start };
    return roles.map((role) => ({
      zero: { ...place, marking: "empty-node" as const, role },
      confidence: tagging.probability(word, role),
    }));
  });
}

/** A predicate has a zero where the tagger's probability is above `threshold`. */
export function detectionOf(tagging: Tagging, threshold: number, options: EntityOptions): Reading {
  const { text } = tagging;
  const least = uses(options, "referents") ? SURE_AGREEMENT : 0;
  const found = text.sentences.map((words, index) => zerosIn(tagging, words, index, threshold));
  const sentences = text.sentences.map((words, index): Sentence => {
    const predicates = new Set(found[index]!.map(({ zero }) => words.start + zero.predicate!));
    return {
      tokens: range(words.start, words.end).map((at) =>
        tokenOf(tagging, at, predicates.has(at), least),
      ),
      phrases: phrasesIn(tagging, words, index),
    };
  });
  const zeros = found.flat().map(({ zero }) => zero);
  const language = languageOfScript(text.text) ?? "und";
  return {
    document: {
      id: "text",
      language,
      genre: "unknown",
      syntax: "phrases",
      sentences,
      zeros,
      entities: [],
    },
    text,
    tokenWords: text.sentences.map((words) =>
      range(words.start, words.end).map((start) => ({ start, end: start + 1 })),
    ),
    wordTokens: text.sentences.flatMap(({ start, end }, sentence) =>
      range(0, end - start).map((position) => ({ sentence, position })),
    ),
    confidence: found.flat().map(({ confidence }) => confidence),
    inner: new Map(
      uses(options, "inner-mentions")
        ? text.sentences.flatMap((words, index) => innerMentionsIn(tagging, words, index))
        : [],
    ),
  };
}

// The rules by which what was found in a document's plain text matches that document's labels.

function groupInTree(node: Constituent | undefined, verb: number): Constituent | undefined {
  if (!node) return undefined;
  // A verb phrase that holds its objects is no verb group.
  const isGroup = (it: Constituent): boolean =>
    it.children.every(
      (child) => child.category !== "nominal" && child.category !== "clause" && isGroup(child),
    );
  if (node.category === "verbal" && isGroup(node)) return node;
  return groupInTree(
    node.children.find(({ start, end }) => start <= verb && verb < end),
    verb,
  );
}

export function lacksPredicate({ sentences }: Document, zero: Zero): boolean {
  return zero.predicate === undefined && !sentences[zero.sentence]!.tree;
}

/** The words that a gap's predicate must be among: after a subject, before an object, up to a mark. */
function clauseAtGap({ sentences }: Document, { sentence, position, role }: Zero): number[] {
  const { tokens } = sentences[sentence]!;
  const away =
    zeroRole(role) === "subject" ? range(position, tokens.length) : range(0, position).reverse();
  return takeWhile(away, (token) => WORDLIKE.test(tokens[token]!.form));
}

/**
 * Where a corpus marks only gaps, gives each zero the predicate that a tagger finds likeliest in its
 * clause. The word after the gap is often an adverb, and learning that would undo what the tagger knows.
 * Such a corpus leaves most shared subjects unmarked, so the tagger's other zeros become undecided.
 */
export function withPredicates(document: Document, tagging: Tagging): Document {
  const { tokenWords, wordTokens } = readingOf(document);
  const zeros = document.zeros.map((zero): Zero => {
    if (!lacksPredicate(document, zero)) return zero;
    const predicate = maxBy(clauseAtGap(document, zero), (token) =>
      tagging.probability(tokenWords[zero.sentence]![token]!.start, zeroRole(zero.role)),
    );
    return { ...zero, predicate };
  });
  // A labelled zero is taught even where its place is undecided.
  const found = wordTokens.filter((_, word) => ZERO_ROLES.some((role) => tagging.tag(word, role)));
  return { ...document, zeros, undecided: [...(document.undecided ?? []), ...found] };
}

/** The tokens of a zero's predicate with its auxiliaries: "ha sido visto". */
function verbGroup(document: Document, zero: Zero): number[] {
  const { tokens, tree } = document.sentences[zero.sentence]!;
  if (lacksPredicate(document, zero)) return clauseAtGap(document, zero);
  const verb = predicateToken(document, zero);
  const node = groupInTree(tree, verb);
  if (node) return range(node.start, node.end);
  const main = clauseHead(tokens, verb);
  return range(0, tokens.length).filter((token) => clauseHead(tokens, token) === main);
}

function contains({ start, end }: TextRange, word: number): boolean {
  return start <= word && word < end;
}

/** For each found zero, the labelled one in the same role and verb group, if any; one to one. */
export function matchZeros(found: Reading, labelled: Document): (number | null)[] {
  const { tokenWords } = readingOf(labelled);
  const places = labelled.zeros.flatMap((zero, index) =>
    verbGroup(labelled, zero)
      .map((token) => tokenWords[zero.sentence]![token]!)
      .flatMap(({ start, end }) => range(start, end))
      .map((word) => ({ key: `${word} ${zeroRole(zero.role)}`, index })),
  );
  const byPlace = groupBy(places, ({ key }) => key);
  const taken = new Set<number>();
  return found.document.zeros.map((zero) => {
    const key = `${predicateWord(found, zero)} ${zero.role}`;
    const match = byPlace.get(key)?.find(({ index }) => !taken.has(index));
    if (match) taken.add(match.index);
    return match?.index ?? null;
  });
}

/** Whether a found phrase's one head word lies in, or holds, a labelled mention's head token. */
export function matchesHead(
  found: Reading,
  phrase: Mention,
  labelled: Document,
  { sentence, head }: Mention,
): boolean {
  return contains(readingOf(labelled).tokenWords[sentence]![head]!, headWord(found, phrase));
}

/** For each found zero, whether the labels would show it if it were there. */
export function canBeJudged(labelled: Document, detection: Reading): boolean[] {
  const { marks, undecided = [] } = labelled;
  const zeros = undecided.flatMap((place) =>
    ZERO_ROLES.map((role): Zero => ({
      ...place,
      predicate: place.position,
      role,
      marking: "verb",
    })),
  );
  const doubts = matchZeros(detection, { ...labelled, zeros });
  return detection.document.zeros.map(
    ({ role }, at) => doubts[at] === null && (marks?.zeros.includes(role) ?? true),
  );
}

/** What was found, with the entities of the labels that it matches. Doubtful zeros are undecided. */
export function withLabels(found: Reading, labelled: Document): Reading {
  const matches = matchZeros(found, labelled);
  const judged = canBeJudged(labelled, found);
  const { document } = found;
  // A corpus without tags marks no such word, which would teach that it has no antecedent.
  const inner = new Map(
    [...(found.inner ?? [])].filter(([phrase]) => {
      const { sentence, position } = readingOf(labelled).wordTokens[headWord(found, phrase)]!;
      return innerKind(labelled.sentences[sentence]!.tokens[position]!);
    }),
  );
  const phrases = [
    ...document.sentences.flatMap((_, sentence) => phrasesOf(document, sentence)),
    ...inner.keys(),
  ];
  const entities = labelled.entities.map(({ id, mentions, zeros }) => ({
    id,
    mentions: phrases
      .filter((phrase) => mentions.some((it) => matchesHead(found, phrase, labelled, it)))
      .sort(compareSpans),
    zeros: range(0, matches.length).filter((zero) => zeros.includes(matches[zero] ?? -1)),
  }));
  const undecided = document.zeros
    .filter((_, at) => matches[at] === null && !judged[at])
    .map(({ sentence, predicate }) => ({ sentence, position: predicate! }));
  return {
    ...found,
    inner,
    document: { ...document, entities, undecided, marks: marksOf(labelled) },
  };
}
