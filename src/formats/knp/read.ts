/**
 * KNP, the format of Kyoto University's Japanese corpora, from blocks to documents.
 *
 * The format has no zeros, so the definition is ours: a ガ, ヲ or ニ slot of a verb, adjective or
 * copula whose target is not `なし` and has no direct dependency with the predicate. Types such as
 * `ガ≒` and `ガ２` make none. A zero stands just before its predicate, and joins the entity of each
 * of its targets in the text. A phrase's last particle gives its role. `<rel>` tags are labels: they
 * decide zeros and entities, and nothing else. The targets 著者 and 話し手 are the first person, and
 * 読者 and 聞き手 the second; both are singular unless `AND` joins another target.
 */
import { endsBefore } from "../../document/coreference.js";
import type {
  Dependency,
  Document,
  Mention,
  Phrase,
  Referent,
  Role,
  Sentence,
  Token,
  Zero,
} from "../../document/model.js";
import { RELATION_OF_ROLE } from "../../document/syntax.js";
import { compareSpans } from "../../document/text.js";
import {
  COPULA,
  DEPENDENT_WORDS,
  PARTICLE,
  PREDICATES,
  SUFFIX,
  SYMBOL,
} from "../../languages/juman.js";
import { groupBy } from "../../support/collections.js";
import { errorAt } from "../../support/errors.js";
import { connectedComponents } from "../../support/graphs.js";
import { linesOf, type ReadContext, type Reader } from "../reader.js";
import {
  type BasePhrase,
  type Block,
  OPENING,
  parseBlocks,
  type Rel,
  REMARK,
  type Word,
} from "./blocks.js";

/** A base phrase without its particles and punctuation. It is what mentions and candidates span. */
interface Core {
  readonly phrase: Phrase;
  readonly nominal: boolean;
}

const ROLE_OF_PARTICLE = new Map<string | undefined, Role>([
  ["は", "topic"],
  ["が", "subject"],
  ["を", "object"],
  ["に", "indirect-object"],
]);
const NAME_CLASSES = new Set<string | undefined>([
  "PERSON",
  "ORGANIZATION",
  "LOCATION",
  "ARTIFACT",
]);
const RELATION_OF_ATTACHMENT = new Map([
  ["P", "conj"],
  ["I", "conj"],
  ["A", "appos"],
]);
const RELATION_OF_TAG = new Map([
  ["ADP", "case"],
  ["AUX", "aux"],
  ["VERB", "aux"],
  ["PUNCT", "punct"],
]);

const isContent = (word: Word): boolean => !DEPENDENT_WORDS.has(word.pos);
const isNoun = (word: Word): boolean => ["NOUN", "PROPN", "PRON", "NUM"].includes(word.upos);

/** The first content word, or the last of the nouns that start there. */
function headOf(words: readonly Word[]): number {
  let head = words.findIndex(isContent);
  if (head < 0)
    return Math.max(
      0,
      words.findIndex((word) => word.pos !== SYMBOL && word.pos !== PARTICLE),
    );
  const continues = (word?: Word): boolean => word !== undefined && isContent(word) && isNoun(word);
  while (continues(words[head]) && continues(words[head + 1])) head++;
  return head;
}

function coreOf({ words, entityClass }: BasePhrase, sentence: number, offset: number): Core {
  const head = headOf(words);
  let [start, end] = [0, head + 1];
  while (start < head && words[start]!.pos === SYMBOL) start++;
  while (words[end]?.pos === SUFFIX || words[end]?.upos === "VERB") end++;
  const nominal = isNoun(words[end - 1]!);
  const particle = words.slice(end).findLast((word) => word.pos === PARTICLE)?.form;
  const phrase: Phrase = {
    sentence,
    start: offset + start,
    end: offset + end,
    head: offset + head,
    role: (nominal && ROLE_OF_PARTICLE.get(particle)) || "other",
    ...(NAME_CLASSES.has(entityClass) && { nameType: entityClass!.toLowerCase() }),
  };
  return { phrase, nominal };
}

function coresOf({ phrases }: Block, sentence: number): Core[] {
  let offset = 0;
  return phrases.map((phrase) => {
    const core = coreOf(phrase, sentence, offset);
    offset += phrase.words.length;
    return core;
  });
}

function outerDependency(
  { parent, attachment }: BasePhrase,
  role: Role,
  cores: readonly Core[],
): Dependency {
  if (parent < 0) return { head: -1, relation: "root" };
  const relation = RELATION_OF_ATTACHMENT.get(attachment) ?? RELATION_OF_ROLE[role];
  return { head: cores[parent]!.phrase.head, relation };
}

function innerRelation({ pos, upos }: Word): string {
  return pos === COPULA ? "cop" : (RELATION_OF_TAG.get(upos) ?? "compound");
}

/** A base phrase's head depends on its parent's head, and its other words on its own. */
function sentenceOf(block: Block, cores: readonly Core[]): Sentence {
  const tokens: Token[] = [];
  block.phrases.forEach((base, index) => {
    const { head, role } = cores[index]!.phrase;
    for (const word of base.words) {
      const { form, lemma, pos, subclass, upos } = word;
      const dependency =
        tokens.length === head
          ? outerDependency(base, role, cores)
          : { head, relation: innerRelation(word) };
      const xpos = subclass === "*" ? pos : `${pos}-${subclass}`;
      tokens.push({ form, spaceAfter: false, lemma, upos, xpos, dependency });
    }
  });
  return {
    id: block.id,
    tokens,
    phrases: cores.filter((core) => core.nominal).map((core) => core.phrase),
    ...(block.header.includes(" 括弧始") && { parenthetical: true }),
  };
}

const SLOTS: readonly (readonly [string, Role])[] = [
  ["ガ", "subject"],
  ["ヲ", "object"],
  ["ニ", "indirect-object"],
];
const NO_ARGUMENT = "なし";

interface Node {
  /** Its sentence's id and its index there, by which tags point at it. */
  readonly address: string;
  readonly base: BasePhrase;
  readonly parent?: BasePhrase;
  readonly mention: Mention;
}

const addressOf = ({ sid, id }: Pick<Rel, "sid" | "id">): string => `${sid} ${Number(id)}`;

/** The base phrase that a tag points at, unless it points outside the text. */
type Resolve = (rel: Rel, from: Node) => Node | undefined;

function resolver(
  blocks: readonly Block[],
  nodes: readonly Node[][],
  { file, warn }: ReadContext,
): Resolve {
  const sentences = new Map<string, Node[]>();
  blocks.forEach(({ id, line }, index) => {
    if (sentences.has(id)) throw errorAt(file, line, `a second sentence has the id ${id}`);
    sentences.set(id, nodes[index]!);
  });
  return ({ type, sid, id }, from) => {
    if (!sid) return undefined;
    const target = sentences.get(sid)?.[Number(id || NaN)];
    if (!target) {
      warn(
        `${file}:${from.base.line}: left out a dangling ${type} link to base phrase ${id} of ${sid}`,
      );
    }
    return target;
  };
}

interface Slot {
  readonly zero: Zero;
  readonly rels: readonly Rel[];
  readonly targets: readonly Node[];
}

/** The argument slots of a predicate that no direct dependency fills, in either direction. */
function zerosOf(node: Node, resolve: Resolve): Slot[] {
  if (!node.base.words.some((word) => PREDICATES.has(word.pos))) return [];
  return SLOTS.flatMap(([type, role]) => {
    const rels = node.base.rels.filter((rel) => rel.type === type && rel.target !== NO_ARGUMENT);
    const targets = rels.flatMap((rel) => resolve(rel, node) ?? []);
    const filled = targets.some(({ base, parent }) => parent === node.base || base === node.parent);
    if (rels.length === 0 || filled) return [];
    const { sentence, start: position, head: predicate } = node.mention;
    return [{ zero: { sentence, position, marking: "slot", predicate, role }, rels, targets }];
  });
}

/** Near-identity (`=≒`) is left out: it would merge a class with its members. */
const isIdentity = ({ type }: Rel): boolean => type.startsWith("=") && !type.includes("≒");

function identityLinks(node: Node, resolve: Resolve): [Mention, Mention][] {
  return node.base.rels
    .filter(isIdentity)
    .flatMap((rel) => resolve(rel, node) ?? [])
    .map((target) => [target.mention, node.mention]);
}

const PERSON_OF_TARGET = new Map<string | undefined, 1 | 2>([
  ["著者", 1],
  ["話し手", 1],
  ["読者", 2],
  ["聞き手", 2],
]);

/** Some thing or situation. An unnamed person (`不特定:人`) may be the speaker, and so has no person. */
const UNNAMED_THING = /^不特定:(物|状況)/;

/** The person of the speaker or the hearer, where a tag names one of them. */
function participantsOf(rels: readonly Rel[]): (1 | 2)[] {
  return rels.flatMap(({ sid, target }) => (!sid && PERSON_OF_TARGET.get(target)) || []);
}

/** `personOf` knows the mentions, such as 私, that stand for the speaker or the hearer. */
function referentOf(
  { rels, targets }: Slot,
  personOf: ReadonlyMap<Mention, 1 | 2>,
): Referent | undefined {
  const certain = rels.filter(({ mode }) => mode === undefined || mode === "AND");
  const overt = targets.filter(({ address }) => certain.some((rel) => addressOf(rel) === address));
  const persons = [...participantsOf(certain), ...overt.map((t) => personOf.get(t.mention) ?? 3)];
  if (certain.some(({ target = "" }) => UNNAMED_THING.test(target))) persons.push(3);
  const person = ([1, 2, 3] as const).find((least) => persons.includes(least));
  if (person === undefined || person === 3) return person && { person };
  return { person, number: certain.length > 1 ? "plural" : "singular" };
}

function readCoreference(
  blocks: readonly Block[],
  cores: readonly (readonly Core[])[],
  context: ReadContext,
): Pick<Document, "zeros" | "entities"> {
  const nodes = blocks.map(({ id: sid, phrases }, sentence) =>
    phrases.map((base, index): Node => {
      const { start, end, head } = cores[sentence]![index]!.phrase;
      const address = addressOf({ sid, id: String(index) });
      const mention = { sentence, start, end, head };
      return { address, base, parent: phrases[base.parent], mention };
    }),
  );
  const resolve = resolver(blocks, nodes, context);
  const slots = nodes.flat().flatMap((node) => zerosOf(node, resolve));

  const chains = new Map<Mention, Mention[]>();
  const members = new Map<Mention[], Set<number>>();
  for (const chain of connectedComponents(
    nodes.flat().flatMap((node) => identityLinks(node, resolve)),
  )) {
    members.set(chain.sort(compareSpans), new Set());
    for (const mention of chain) chains.set(mention, chain);
  }
  const lone = new Map<Mention, Mention[]>();
  slots.forEach(({ zero, targets }, index) => {
    const anaphoric = targets.some(({ mention }) => endsBefore(mention, zero));
    for (const { mention } of targets) {
      let chain = chains.get(mention);
      // A zero that only points forward stays out of a chain that began before it, where it
      // would count as anaphoric.
      if (!chain || (!anaphoric && endsBefore(chain[0]!, zero))) {
        lone.set(mention, (chain = lone.get(mention) ?? [mention]));
      }
      members.set(chain, (members.get(chain) ?? new Set<number>()).add(index));
    }
  });
  const entities = [...members]
    .sort(([a], [b]) => compareSpans(a[0]!, b[0]!))
    .map(([mentions, zeros], index) => ({ id: `e${index + 1}`, mentions, zeros: [...zeros] }));
  const personOf = new Map<Mention, 1 | 2>();
  for (const { base, mention } of nodes.flat()) {
    const [person] = participantsOf(base.rels.filter(isIdentity));
    if (!person || personOf.has(mention)) continue;
    for (const member of chains.get(mention) ?? [mention]) personOf.set(member, person);
  }
  return {
    zeros: slots.map((slot) => ({ ...slot.zero, ...referentOf(slot, personOf) })),
    entities,
  };
}

export function looksLikeKnp(text: string): boolean {
  for (const line of linesOf(text)) {
    if (OPENING.test(line.text)) return true;
    if (line.text !== "" && !REMARK.test(line.text)) break;
  }
  return false;
}

/**
 * A document's id is its sentences' without their number. The parts of a sentence whose parentheses
 * were cut out have a second number, and are known by their header or by the links between them.
 */
function groupByDocument(blocks: readonly Block[]): Map<string, Block[]> {
  const withoutOne = (id: string): string => /^(.+)-\d{1,4}$/.exec(id)?.[1] ?? "";
  const withoutTwo = (id: string): string => withoutOne(withoutOne(id)) || withoutOne(id);
  const linksOutside = ({ id, phrases }: Block): boolean =>
    phrases.some(({ rels }) => rels.some(({ sid }) => sid && withoutOne(sid) !== withoutOne(id)));
  const parted = new Set(
    blocks
      .filter((block) => / 括弧(始|削除)/.test(block.header) || linksOutside(block))
      .map(({ id }) => withoutTwo(id)),
  );
  return groupBy(blocks, ({ id }) => (parted.has(withoutTwo(id)) ? withoutTwo : withoutOne)(id));
}

/** Reads the KNP format. A file holds one document, or several that were joined end to end. */
export const readKnp: Reader = (text, context) => {
  const groups = groupByDocument(parseBlocks(text, context));
  if (!text.includes("<rel ")) {
    const cause =
      "has no <rel> tags, and so no zeros or entities (a parser's own analysis is not read)";
    context.warn(`${context.file}: ${cause}`);
  }
  return [...groups].map(([id, blocks]): Document => {
    const cores = blocks.map(coresOf);
    return {
      id: (groups.size > 1 && id) || context.id,
      language: context.language ?? "ja",
      genre: context.genre,
      syntax: "phrases",
      sentences: blocks.map((block, index) => sentenceOf(block, cores[index]!)),
      ...readCoreference(blocks, cores, context),
    };
  });
};
