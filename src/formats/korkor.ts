/**
 * KorKor's tab-separated files: Hungarian, with rows for zeros and links from head to head. Chains
 * follow `corefhead`, without part-whole links, and a mention is its head's phrase.
 */
import { dependencyPhrases } from "../document/candidates.js";
import type {
  Document,
  Entity,
  Mention,
  Referent,
  Role,
  Sentence,
  Token,
  Zero,
} from "../document/model.js";
import { referentOf } from "../document/referent.js";
import { relationOf } from "../document/syntax.js";
import { compareSpans } from "../document/text.js";
import { errorAt } from "../support/errors.js";
import { connectedComponents, findCycle } from "../support/graphs.js";
import { linesOf, type ReadContext, type Reader } from "./reader.js";
import { withUsualSpacing } from "./spacing.js";

const COLUMNS = [
  ...["form", "lemma", "xpostag", "upostag", "feats", "head", "deprel"],
  ...["sent_id", "corefhead", "coreftype", "id"],
] as const;

/** The header has `id` twice. This is the second, by which links name a row: `4` or `4.POSS`. */
type Row = Readonly<Record<(typeof COLUMNS)[number], string> & { line: number }>;

const ROLE_OF_FORM = new Map<string, Role>([
  ["SUBJ", "subject"],
  ["OBJ", "object"],
  ["POSS", "other"],
]);
/** A copula or a verb that is not spoken. Neither is a mention. */
const ZERO_VERB = /^(COP$|ELLIP)/;
const PART_OF_WHOLE = "holo";
const NEGATION = /^(nem|ne|sem|se)$/i;

const isWord = ({ id }: Row): boolean => !id.includes(".");
const valueOf = (cell: string): string | undefined => (cell === "_" ? undefined : cell);

const cellsOf = (line: string): string[] => line.split("\t").map((cell) => cell.trim() || "_");

export function looksLikeKorkor(text: string): boolean {
  return /^\s*(?=[^#\s]).*\bcorefhead\b/.test(text.slice(0, 2000));
}

/** The rows of each sentence. `sent_id` tells sentences apart, whatever the blank lines. */
function parseRows(text: string, file: string): Row[][] {
  const [header, ...lines] = [...linesOf(text)].filter((line) => line.text !== "");
  const names = cellsOf(header!.text);
  const places = COLUMNS.map((column) => names.lastIndexOf(column));
  if (places.includes(-1)) {
    const cause = `the header has no column ${COLUMNS[places.indexOf(-1)]} between tabs`;
    throw errorAt(file, header!.line, cause);
  }
  const needed = Math.max(...places) + 1;
  const sentences: Row[][] = [];
  for (const { text: content, line } of lines) {
    const cells = cellsOf(content);
    if (cells.length < needed) {
      const cause = `expected ${needed} or more columns separated by tabs, found ${cells.length}`;
      throw errorAt(file, line, cause);
    }
    const named = COLUMNS.map((column, index) => [column, cells[places[index]!]]);
    const row = { ...Object.fromEntries(named), line } as Row;
    if (!isWord(row) && !ROLE_OF_FORM.has(row.form) && !ZERO_VERB.test(row.form)) {
      throw errorAt(
        file,
        line,
        `${row.id} is the id of a zero, and ${row.form} is no kind of zero`,
      );
    }
    if (sentences.at(-1)?.[0]!.sent_id === row.sent_id) sentences.at(-1)!.push(row);
    else sentences.push([row]);
  }
  return sentences;
}

function tokenOf(row: Row, words: number, file: string): Token {
  if (!/^\d+$/.test(row.head) || Number(row.head) > words) {
    throw errorAt(file, row.line, `head must be from 0 to ${words}, not ${row.head}`);
  }
  const pairs = valueOf(row.feats)?.split("|");
  return {
    form: row.form,
    spaceAfter: true,
    lemma: valueOf(row.lemma),
    upos: valueOf(row.upostag),
    xpos: valueOf(row.xpostag),
    features: pairs && Object.fromEntries(pairs.map((pair) => pair.split("=") as [string, string])),
    dependency: { head: Number(row.head) - 1, relation: row.deprel },
  };
}

function sentenceOf(rows: readonly Row[], file: string): Sentence {
  const words = rows.filter(isWord);
  if (words.length === 0) throw errorAt(file, rows[0]!.line, "the sentence has no words");
  const tokens = words.map((row) => tokenOf(row, words.length, file));
  const cycle = findCycle(tokens.map(({ dependency }) => dependency!.head));
  if (cycle !== undefined) throw errorAt(file, words[cycle]!.line, "the head column forms a cycle");
  return { id: rows[0]!.sent_id, tokens: withUsualSpacing(tokens) };
}

/** What the ending of a verb says of its subject, or that of a noun of its possessor. */
function referentOn({ features = {}, upos }: Token, role: Role): Referent {
  if (role === "subject") return upos === "VERB" || upos === "AUX" ? referentOf(features) : {};
  const possessor = { Person: features["Person[psor]"], Number: features["Number[psor]"] };
  return role === "other" ? referentOf(possessor) : {};
}

/** Its row follows the word that it belongs to. The pronoun would stand before that word. */
function zeroOf(role: Role, { tokens }: Sentence, sentence: number, predicate: number): Zero {
  const position = predicate - (NEGATION.test(tokens[predicate - 1]?.form ?? "") ? 1 : 0);
  const referent = referentOn(tokens[predicate]!, role);
  return { sentence, position, marking: "empty-node", predicate, role, ...referent };
}

/** For each word, the mention that a link to it means: the phrase of the name or noun. */
function mentionsOf(document: Document, sentence: number): Mention[] {
  const { tokens } = document.sentences[sentence]!;
  const mentions = tokens.map((_, head) => ({ sentence, start: head, end: head + 1, head }));
  for (const { start, end, head } of dependencyPhrases(document, sentence)) {
    mentions[head] = { sentence, start, end, head };
  }
  // Links point at a name's last word, and the trees make its first the head.
  return tokens.map((_, word) => {
    let head = word;
    while (relationOf(tokens[head]!) === "flat" && tokens[head]!.dependency!.head >= 0) {
      head = tokens[head]!.dependency!.head;
    }
    return mentions[head]!;
  });
}

/** An overt mention, or the index of a zero. */
type Member = Mention | number;

function readCoreference(
  document: Document,
  rows: readonly (readonly Row[])[],
  { file, warn }: ReadContext,
): Pick<Document, "zeros" | "entities"> {
  const zeros: Zero[] = [];
  const members = new Map<string, Member>();
  const keyOf = ({ sent_id, id }: Row): string => `${sent_id}:${id}`;
  rows.forEach((own, index) => {
    const mentions = mentionsOf(document, index);
    let words = 0;
    for (const row of own) {
      const role = ROLE_OF_FORM.get(row.form);
      if (isWord(row)) members.set(keyOf(row), mentions[words++]!);
      else if (role) {
        const zero = zeroOf(role, document.sentences[index]!, index, Math.max(0, words - 1));
        members.set(keyOf(row), zeros.push(zero) - 1);
      }
    }
  });
  const links = rows.flat().flatMap((row): [Member, Member][] => {
    if (row.corefhead === "_" || row.coreftype === PART_OF_WHOLE) return [];
    const [from, to] = [members.get(keyOf(row)), members.get(row.corefhead)];
    if (from !== undefined && to !== undefined) return from === to ? [] : [[to, from]];
    warn(`${file}:${row.line}: left out a link to ${row.corefhead}, which is no word or zero`);
    return [];
  });
  const entities = connectedComponents(links).map((chain, index): Entity => ({
    id: `e${index + 1}`,
    mentions: chain.filter((member) => typeof member !== "number").sort(compareSpans),
    zeros: chain.filter((member) => typeof member === "number").sort((a, b) => a - b),
  }));
  return { zeros, entities };
}

/** A file is one document. Its `coref_cluster` column misses most zeros, and is not read. */
export const readKorkor: Reader = (text, context) => {
  const rows = parseRows(text, context.file);
  if (rows.length === 0) {
    context.warn(`${context.file}: left out, since no row follows its header`);
    return [];
  }
  const document: Document = {
    id: context.id,
    language: context.language ?? "hu",
    genre: context.genre,
    syntax: "dependencies",
    sentences: rows.map((own) => sentenceOf(own, context.file)),
    zeros: [],
    entities: [],
  };
  return [{ ...document, ...readCoreference(document, rows, context) }];
};
