/**
 * What the network is told beside BERT's vectors. Each feature falls in one of `size` classes, or
 * in none. Saved models count on the order and the sizes: a new feature goes last, and
 * older models get weights of 0 for it.
 */
import { pickBy, sum } from "es-toolkit";
import { type AgreementFeature, INNER_KINDS, PHRASE_KINDS } from "../document/morphology.js";
import { isSubject } from "../document/syntax.js";
import type { NamedArray } from "../neural/safetensors.js";
import type { Member } from "./members.js";
import { type EntityOptions, type Part, uses } from "./options.js";
import { holdsHead, type Pair } from "./pairs.js";
import { TAGS } from "./tags.js";

interface Feature<T> {
  readonly part?: Part;
  readonly size: number;
  readonly classOf: (item: T) => number;
}

type Table<T> = Readonly<Record<string, Feature<T>>>;

const NONE = -1;

/** A class's value. Above 1, so that a few dozen features hold their own against 768 of BERT's. */
const STRENGTH = 2.5;

function oneOf<T>(values: readonly unknown[], read: (item: T) => unknown, part?: Part): Feature<T> {
  return { part, size: values.length, classOf: (item) => values.indexOf(read(item)) };
}

function flag<T>(holds: (item: T) => boolean, part?: Part): Feature<T> {
  return { part, size: 1, classOf: (item) => (holds(item) ? 0 : NONE) };
}

/** The class is the last of `starts` that the value reaches. */
function buckets<T>(starts: readonly number[], read: (item: T) => number, part?: Part): Feature<T> {
  const classOf = (item: T): number => {
    const value = read(item);
    let bucket = starts.length - 1;
    while (bucket >= 0 && !(value >= starts[bucket]!)) bucket--;
    return bucket;
  };
  return { part, size: starts.length, classOf };
}

const FEW = [0, 1, 2, 3];
const RANKS = [0, 1, 2, 3, 5, 8, 12, 20, 32];

const shows = (name: AgreementFeature): Feature<Member> =>
  oneOf(TAGS[name], ({ agreement }) => agreement[name], "agreement");

const MEMBER_FEATURES: Table<Member> = {
  kind: oneOf([...PHRASE_KINDS, "zero"], ({ kind }) => kind),
  phraseRole: oneOf(TAGS.role, ({ phrase }) => phrase?.role, "salience"),
  zeroRole: oneOf(TAGS.role, ({ zero }) => zero?.role, "predicate"),
  length: buckets([1, 2, 3, 5, 9, 17], ({ start, end }) => end - start, "boundaries"),
  nested: flag(({ nested }) => nested, "boundaries"),
  number: shows("Number"),
  gender: shows("Gender"),
  person: shows("Person"),
  mentions: buckets([1, 2, 3, 5, 9], ({ matches }) => matches.count, "salience"),
  subjectMentions: buckets(FEW, ({ matches }) => matches.subjects, "salience"),
  isFirstMention: flag(({ index, matches }) => index === matches.first, "salience"),
  introduced: buckets([0, 1, 3, 8], ({ matches }) => matches.first, "salience"),
  sentence: buckets([0, 1, 2], ({ sentence }) => sentence, "salience"),
  opensSentence: flag(({ phrase, zero }) => (phrase?.start ?? zero!.position) === 0, "salience"),
  quoted: flag(({ quotation }) => quotation > 0, "salience"),
  depth: buckets([1, 2, 3, 4], ({ clauses }) => clauses.length, "syntax"),
  inner: oneOf(INNER_KINDS, ({ kind }) => kind),
};

function matchIn(name: AgreementFeature): Feature<Pair> {
  const classOf = ({ anaphor, antecedent }: Pair): number => {
    const [a, b] = [anaphor.agreement[name], antecedent.agreement[name]];
    return a === undefined || b === undefined ? NONE : Number(a === b);
  };
  return { part: "agreement", size: 2, classOf };
}

/** The same clause, one around the anaphor's, one inside it, its sister, or another. */
function clauseRelation({ anaphor: { clauses: own }, antecedent }: Pair): number {
  const other = antecedent.clauses;
  let shared = 0;
  while (shared < own.length && own[shared] === other[shared]) shared++;
  if (shared === 0) return NONE;
  const [up, down] = [own.length - shared, other.length - shared];
  // Some treebanks make the antecedent the predicate's own subject, which gives the answer away.
  if (up + down === 0) return antecedent.phrase && isSubject(antecedent) ? NONE : 0;
  if (down === 0) return Math.min(up, 2);
  if (up === 0) return 3;
  return down === 1 ? 4 : 5;
}

/** In a dialogue: the same turn, another of the same speaker, or another speaker's. */
function voiceRelation({ anaphor, antecedent }: Pair): number {
  if (anaphor.turn === 0) return NONE;
  if (anaphor.turn === antecedent.turn) return 0;
  return anaphor.speaker === antecedent.speaker ? 1 : 2;
}

const isHeld = ({ anaphor, antecedent }: Pair): boolean => antecedent.index > anaphor.index;

const PAIR_FEATURES: Table<Pair> = {
  sentences: buckets(
    [0, 1, 2, 3, 4, 7],
    (it) => it.anaphor.sentence - it.antecedent.sentence,
    "distances",
  ),
  words: buckets(
    [0, 1, 2, 4, 8, 16, 32, 64, 128],
    (it) => it.anaphor.start - it.antecedent.end,
    "distances",
  ),
  phrases: buckets(RANKS, ({ phrases }) => phrases, "distances"),
  zeros: buckets(FEW, ({ zeros }) => zeros, "distances"),
  commas: buckets([...FEW, 6], (it) => it.anaphor.commas - it.antecedent.commas, "distances"),
  subjects: buckets([...FEW, 5], ({ subjects }) => subjects, "salience"),
  agreeingSubjects: buckets(FEW, ({ agreeingSubjects }) => agreeingSubjects, "agreement"),
  number: matchIn("Number"),
  gender: matchIn("Gender"),
  person: matchIn("Person"),
  stringMatch: flag((it) => it.anaphor.matches === it.antecedent.matches),
  sameHead: flag((it) => it.anaphor.head === it.antecedent.head, "predicate"),
  isLatest: flag(({ isLatest }) => isLatest, "salience"),
  sameRole: flag((it) => it.anaphor.role === it.antecedent.role, "salience"),
  sameVoice: flag((it) => it.anaphor.quotation === it.antecedent.quotation, "salience"),
  clause: { part: "syntax", size: 6, classOf: clauseRelation },
  /** Each of these two, where it holds, is the pair's only feature. */
  isBare: flag(({ isBare }) => isBare === true),
  isNone: flag((it) => it.anaphor === it.antecedent && !it.isBare),
  voice: { part: "salience", size: 3, classOf: voiceRelation },
  sameWords: flag(
    (it) => it.anaphor.phrase !== undefined && it.anaphor.spelling === it.antecedent.spelling,
  ),
  sameHeadWord: flag((it) => it.anaphor.headSpelling === it.antecedent.headSpelling),
  holdsHead: flag(({ anaphor, antecedent }) => holdsHead(antecedent, anaphor)),
  headIsHeld: flag(({ anaphor, antecedent }) => holdsHead(anaphor, antecedent)),
  /** Where the antecedent holds the anaphor, the words from its head to the anaphor; and whether they end together. */
  inside: buckets([-Infinity, 1, 2, 3, 5, 9], (it) =>
    isHeld(it) ? it.anaphor.start - it.antecedent.head : NaN,
  ),
  endsTogether: flag((it) => isHeld(it) && it.anaphor.end === it.antecedent.end),
};

const widthOf = <T>(table: Table<T>): number => sum(Object.values(table).map(({ size }) => size));

export const MEMBER_COLUMNS: number = widthOf(MEMBER_FEATURES);
export const PAIR_COLUMNS: number = widthOf(PAIR_FEATURES);

const firstColumn = (name: string): number =>
  widthOf(
    pickBy(
      PAIR_FEATURES,
      (_, other) => PAIR_NAMES.indexOf(other) < PAIR_NAMES.indexOf(name),
    ) as Table<Pair>,
  );
const PAIR_NAMES = Object.keys(PAIR_FEATURES);
const [BARE_COLUMN, NONE_COLUMN] = [firstColumn("isBare"), firstColumn("isNone")];

function matrixOf<T>(
  table: Table<T>,
  items: readonly T[],
  columns: number,
  options: EntityOptions,
): NamedArray {
  const values = new Float32Array(items.length * columns);
  let first = 0;
  for (const { part, size, classOf } of Object.values(table)) {
    const isUsed = !part || uses(options, part);
    for (let row = 0; isUsed && row < items.length; row++) {
      const own = classOf(items[row]!);
      if (own !== NONE) values[row * columns + first + own] = STRENGTH;
    }
    first += size;
  }
  return { shape: [items.length, columns], values };
}

export function memberFeatures(members: readonly Member[], options: EntityOptions): NamedArray {
  return matrixOf(MEMBER_FEATURES, members, MEMBER_COLUMNS, options);
}

export function pairFeatures(pairs: readonly Pair[], options: EntityOptions): NamedArray {
  const matrix = matrixOf(PAIR_FEATURES, pairs, PAIR_COLUMNS, options);
  pairs.forEach(({ anaphor, antecedent, isBare }, row) => {
    if (anaphor !== antecedent && !isBare) return;
    const start = row * PAIR_COLUMNS;
    matrix.values.fill(0, start, start + PAIR_COLUMNS)[
      start + (isBare ? BARE_COLUMN : NONE_COLUMN)
    ] = STRENGTH;
  });
  return matrix;
}
