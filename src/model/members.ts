/** A document's phrases and zeros in one list. */
import { range } from "es-toolkit";
import { phrasesOf } from "../document/candidates.js";
import type { Phrase, Role, Zero } from "../document/model.js";
import {
  type Agreement,
  type InnerKind,
  nominalAgreement,
  phraseKind,
  type PhraseKind,
  verbAgreement,
} from "../document/morphology.js";
import {
  gapWord,
  headWord,
  predicateToken,
  predicateWord,
  type Reading,
  spanWords,
  wordText,
} from "../document/plain-text.js";
import type { PlainText } from "../document/segmentation.js";
import { clausePath, type ClausePath, isSubject } from "../document/syntax.js";
import { groupBy, memoize } from "../support/collections.js";

export interface Member {
  /** Its place in the list. A phrase stands where it ends, so all before a zero are over by then. */
  readonly index: number;
  readonly phrase?: Phrase;
  readonly zero?: Zero;
  readonly kind: PhraseKind | InnerKind | "zero";
  readonly role: Role;
  readonly sentence: number;
  /** Words of the plain text. A zero's head is its predicate, and it starts and ends at its gap. */
  readonly head: number;
  readonly start: number;
  readonly end: number;
  readonly agreement: Agreement;
  readonly clauses: ClausePath;
  /** Whether it lies in a larger phrase. */
  readonly nested: boolean;
  /** The phrases whose heads are spelt alike, itself among them. They stand in for its chain. */
  readonly matches: StringMatches;
  /** Which quotation it is in, or 0; and how many commas come before it in the text. */
  readonly quotation: number;
  readonly commas: number;
  /** In a dialogue, which turn it is in, from 1, and the label that opens that turn. */
  readonly turn: number;
  readonly speaker: string;
  /** A phrase's words and its head word, in lower case. */
  readonly spelling: string;
  readonly headSpelling: string;
  /** The latest phrase before it whose head is spelt alike. */
  readonly lastMatch?: Member;
}

export interface StringMatches {
  count: number;
  subjects: number;
  /** The first one's index. */
  readonly first: number;
}

type Outline = Pick<Member, "phrase" | "zero" | "kind" | "role" | "sentence"> &
  Pick<Member, "head" | "start" | "end" | "agreement" | "clauses" | "nested">;

/** Enough to tell words apart, and few enough to pass over an ending. */
const STEM_LETTERS = 5;

/** A name is known by its last word, which is what later mentions keep: "Ana Paz", then "Paz". */
function stemOf(text: PlainText, { head, end }: Outline): string {
  const isCapitalised = (word: number): boolean => /^\p{Lu}/u.test(wordText(text, word));
  let word = head;
  while (word + 1 < end && isCapitalised(word) && isCapitalised(word + 1)) word++;
  return wordText(text, word).normalize().toLowerCase().slice(0, STEM_LETTERS);
}

const LONGEST_LABEL = 3;

type Voice = Pick<Member, "quotation" | "commas" | "turn" | "speaker">;

const voicesOf = memoize((text: PlainText): Voice[] => {
  let [commas, quotations, isOpen, turn, speaker] = [0, 0, false, 0, ""];
  return text.sentences.flatMap(({ start, end }) => {
    const marks = range(start, end).map((word) => wordText(text, word));
    const colon = marks.slice(0, LONGEST_LABEL + 1).findIndex((mark) => /^[:：]$/.test(mark));
    if (colon > 0) [turn, speaker] = [turn + 1, marks.slice(0, colon).join(" ")];
    return marks.map((mark) => {
      if (/^[,;，、；،]$/.test(mark)) commas++;
      if (/^["“„«「『”»」』]$/.test(mark)) {
        isOpen = mark === '"' ? !isOpen : /[“„«「『]/.test(mark);
        quotations++;
      }
      return { commas, quotation: isOpen ? quotations : 0, turn, speaker };
    });
  });
});

function phraseOutline(reading: Reading, phrase: Phrase): Outline {
  const { document } = reading;
  const { sentence, role } = phrase;
  return {
    ...{ phrase, sentence, role, kind: reading.inner?.get(phrase) ?? phraseKind(document, phrase) },
    ...{ head: headWord(reading, phrase), ...spanWords(reading, phrase) },
    agreement: nominalAgreement(document.sentences[sentence]!.tokens[phrase.head]!),
    clauses: clausePath(document, phrase),
    nested: phrasesOf(document, sentence).some(
      (it) => it !== phrase && it.start <= phrase.start && it.end >= phrase.end,
    ),
  };
}

function zeroOutline(reading: Reading, zero: Zero): Outline {
  const { document } = reading;
  const { sentence, role } = zero;
  const [verb, gap] = [predicateToken(document, zero), gapWord(reading, zero)];
  return {
    ...{ zero, sentence, role, kind: "zero", nested: false },
    ...{ head: predicateWord(reading, zero), start: gap, end: gap },
    // A verb agrees with its subject, and says nothing of its object.
    agreement: role === "subject" ? verbAgreement(document.sentences[sentence]!.tokens, verb) : {},
    clauses: clausePath(document, { sentence, head: verb }),
  };
}

function memberOf(
  outline: Outline,
  text: PlainText,
  index: number,
  matches: StringMatches,
  lastMatch?: Member,
): Member {
  const { phrase, zero, kind, role, sentence, head, start, end, agreement, clauses, nested } =
    outline;
  const { quotation, commas, turn, speaker } = voicesOf(text)[head]!;
  const spell = (word: number): string => wordText(text, word).toLowerCase();
  // Spelt out, so that all members have one shape: the features read them millions of times.
  return {
    index,
    phrase,
    zero,
    kind,
    role,
    sentence,
    head,
    start,
    end,
    agreement,
    clauses,
    nested,
    matches,
    quotation,
    commas,
    turn,
    speaker,
    spelling: range(start, end).map(spell).join(" "),
    headSpelling: spell(head),
    lastMatch,
  };
}

export function zeroMember(reading: Reading, zero: Zero, index: number): Member {
  const matches = { count: 0, subjects: 0, first: index };
  return memberOf(zeroOutline(reading, zero), reading.text, index, matches);
}

export const membersOf: (reading: Reading) => readonly Member[] = memoize((reading: Reading) => {
  const { document, text } = reading;
  const zeros = groupBy(document.zeros, ({ sentence }) => sentence);
  const inner = groupBy(reading.inner?.keys() ?? [], ({ sentence }) => sentence);
  const placeOf = (it: Phrase | Zero): number => ("end" in it ? it.end : it.position + 0.5);
  const startOf = (it: Phrase | Zero): number => ("end" in it ? it.start : 0);
  const inOrder = document.sentences.flatMap((_, sentence) =>
    [
      ...phrasesOf(document, sentence),
      ...(inner.get(sentence) ?? []),
      ...(zeros.get(sentence) ?? []),
    ].sort((a, b) => placeOf(a) - placeOf(b) || startOf(b) - startOf(a)),
  );
  const byStem = new Map<string, Member>();
  return inOrder.map((item, index): Member => {
    if (!("end" in item)) return zeroMember(reading, item, index);
    const outline = phraseOutline(reading, item);
    const stem = stemOf(text, outline);
    const last = byStem.get(stem);
    const matches = last?.matches ?? { count: 0, subjects: 0, first: index };
    matches.count++;
    if (isSubject(outline)) matches.subjects++;
    byStem.set(stem, memberOf(outline, text, index, matches, last));
    return byStem.get(stem)!;
  });
});

export function isInner({ kind }: Member): boolean {
  return kind === "relative" || kind === "possessive";
}
