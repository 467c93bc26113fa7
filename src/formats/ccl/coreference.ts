import { isFiniteVerb } from "../../document/agreement.js";
import type { Document, Entity, Mention, Zero } from "../../document/model.js";
import { compareSpans } from "../../document/text.js";
import { connectedComponents } from "../graphs.js";
import type { ReadContext } from "../format.js";
import { mentionOver } from "../mentions.js";
import { type Link, ZERO_LINK } from "./links.js";
import type { Annotation, CclSentence } from "./sentences.js";

const ZERO_CHANNELS = new Set([
  "anafora_verb_null",
  "anafora_verb_null_in",
  "wyznacznik_null_verb",
]);
const ANAPHOR_CHANNEL = "anafora_wyznacznik";

/** The verb on which an annotation marks a zero, if it marks one. */
function verbOf(
  annotation: Annotation,
  { tokens }: CclSentence,
  link?: string,
): number | undefined {
  const verb = annotation.tokens.find((index) => isFiniteVerb(tokens[index]!));
  if (ZERO_CHANNELS.has(annotation.channel)) return verb ?? annotation.head;
  if (annotation.channel !== ANAPHOR_CHANNEL) return undefined;
  // This channel holds overt anaphors too. A link's name knows better than the tagger which it is.
  if (link !== undefined) return link === ZERO_LINK ? (verb ?? annotation.head) : undefined;
  return annotation.tokens.some((index) => tokens[index]!.upos === "NOUN") ? undefined : verb;
}

/** The zeros in text order, and each one's index by the annotations that mark it. */
function findZeros(
  sentences: readonly CclSentence[],
  links: readonly Link[],
): [Zero[], Map<Annotation, number>] {
  const linkNames = new Map(links.map(({ from, name }) => [from, name]));
  const zeros: Zero[] = [];
  const indices = new Map<Annotation, number>();
  sentences.forEach((sentence, index) => {
    const marks = sentence.annotations
      .map((annotation) => ({
        annotation,
        verb: verbOf(annotation, sentence, linkNames.get(annotation)),
      }))
      .filter(({ verb }) => verb !== undefined)
      .sort((a, b) => a.verb! - b.verb!);
    marks.forEach(({ annotation, verb }, at) => {
      if (verb !== marks[at - 1]?.verb) {
        zeros.push({
          sentence: index,
          position: verb!,
          marking: "verb",
          predicate: verb,
          role: "subject",
        });
      }
      indices.set(annotation, zeros.length - 1);
    });
  });
  return [zeros, indices];
}

/** Entities are the connected components of the links. */
export function readCoreference(
  sentences: readonly CclSentence[],
  links: readonly Link[],
  { file, warn }: ReadContext,
): Pick<Document, "zeros" | "entities"> {
  const [zeros, zeroIndices] = findZeros(sentences, links);
  const owners = new Map<string, number>();

  function mentionOf({ sentence, tokens, head }: Annotation, entity: number): Mention[] {
    const key = `${sentence} ${tokens.join()}`;
    const owner = owners.get(key);
    owners.set(key, entity);
    if (owner !== undefined) {
      const { id, line, tokens: words } = sentences[sentence]!;
      const where = `"${tokens.map((index) => words[index]!.form).join(" ")}" in ${id}`;
      const what =
        owner === entity ? "left out a duplicate mention" : "duplicate mention, in two entities";
      warn(`${file}:${line}: ${what}: ${where}`);
    }
    return owner === entity ? [] : [mentionOver(sentence, tokens, head)];
  }

  // One verb can be marked in two channels, so a zero stands in the graph by its index.
  const node = (end: Annotation): Annotation | number => zeroIndices.get(end) ?? end;
  const clusters = connectedComponents(
    links.map(({ from, to }) => [node(from), node(to)] as const),
  );
  const entities = clusters.map((members, index): Entity => ({
    id: `e${index + 1}`,
    mentions: members
      .flatMap((member) => (typeof member === "number" ? [] : mentionOf(member, index)))
      .sort(compareSpans),
    zeros: members.filter((member) => typeof member === "number").sort((a, b) => a - b),
  }));
  return { zeros, entities };
}
