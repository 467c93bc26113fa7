/** The rules by which what was found in a document's plain text matches that document's labels. */
import { phrasesOf } from "../../candidates/candidates.js";
import type { Constituent, Document, HeadedSpan, Zero } from "../../document/model.js";
import { headWord, predicateToken, predicateWord } from "../../document/reading.js";
import { type Reading, readingOf } from "../../document/reading.js";
import type { TextRange } from "../../document/segmentation.js";
import { compareSpans } from "../../document/text.js";
import { groupBy, range } from "../../support/collections.js";
import { clauseHead } from "../clauses.js";
import { zeroRole } from "./tags.js";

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

/** The tokens of a zero's predicate with its auxiliaries: "ha sido visto". */
function verbGroup(document: Document, zero: Zero): number[] {
  const { tokens, tree } = document.sentences[zero.sentence]!;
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
  phrase: HeadedSpan,
  labelled: Document,
  { sentence, head }: HeadedSpan,
): boolean {
  return contains(readingOf(labelled).tokenWords[sentence]![head]!, headWord(found, phrase));
}

/** What was found, with the entities of the labels that it matches. */
export function withLabels<Found extends Reading>(found: Found, labelled: Document): Found {
  const matches = matchZeros(found, labelled);
  const { document } = found;
  const phrases = document.sentences.flatMap((_, sentence) => phrasesOf(document, sentence));
  const entities = labelled.entities.map(({ id, mentions, zeros }) => ({
    id,
    mentions: phrases
      .filter((phrase) => mentions.some((it) => matchesHead(found, phrase, labelled, it)))
      .sort(compareSpans),
    zeros: range(0, matches.length).filter((zero) => zeros.includes(matches[zero] ?? -1)),
  }));
  return { ...found, document: { ...document, entities } };
}
