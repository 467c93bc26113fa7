/** A document's phrases and zeros in one list, with what the features read of each. */
import { phrasesOf } from "../../candidates/candidates.js";
import { type Agreement, nominalAgreement, verbAgreement } from "../../document/agreement.js";
import { type ClausePath, clausePath } from "../../document/clause-paths.js";
import type { Phrase, Role, Zero } from "../../document/model.js";
import { type PhraseKind, phraseKind } from "../../document/phrase-kind.js";
import { gapWord, headWord, predicateToken, predicateWord } from "../../document/reading.js";
import { type Reading, spanWords, wordText } from "../../document/reading.js";
import { isSubject } from "../../document/relations.js";
import type { SegmentedText } from "../../document/segmentation.js";
import { groupBy, memoize } from "../../support/collections.js";

export interface Member {
  /** Its place in the list. A phrase stands where it ends, so all before a zero are over by then. */
  readonly index: number;
  readonly phrase?: Phrase;
  readonly zero?: Zero;
  readonly kind: PhraseKind | "zero";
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
  readonly namesakes: Namesakes;
  /** Which quotation it is in, or 0; and how many commas come before it in the text. */
  readonly quotation: number;
  readonly commas: number;
}

export interface Namesakes {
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
function stemOf(text: SegmentedText, { head, end }: Outline): string {
  const isCapitalised = (word: number): boolean => /^\p{Lu}/u.test(wordText(text, word));
  let word = head;
  while (word + 1 < end && isCapitalised(word) && isCapitalised(word + 1)) word++;
  return wordText(text, word).normalize().toLowerCase().slice(0, STEM_LETTERS);
}

const punctuationOf = memoize((text: SegmentedText): Pick<Member, "quotation" | "commas">[] => {
  let [commas, quotations, isOpen] = [0, 0, false];
  return text.words.map((_, word) => {
    const mark = wordText(text, word);
    if (/^[,;，、；،]$/.test(mark)) commas++;
    if (/^["“„«「『”»」』]$/.test(mark)) {
      isOpen = mark === '"' ? !isOpen : /[“„«「『]/.test(mark);
      quotations++;
    }
    return { commas, quotation: isOpen ? quotations : 0 };
  });
});

function phraseOutline(reading: Reading, phrase: Phrase): Outline {
  const { document } = reading;
  const { sentence, role } = phrase;
  return {
    ...{ phrase, sentence, role, kind: phraseKind(document, phrase) },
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
  text: SegmentedText,
  index: number,
  namesakes: Namesakes,
): Member {
  const { phrase, zero, kind, role, sentence, head, start, end, agreement, clauses, nested } =
    outline;
  const { quotation, commas } = punctuationOf(text)[head]!;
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
    namesakes,
    quotation,
    commas,
  };
}

export function zeroMember(reading: Reading, zero: Zero, index: number): Member {
  const namesakes = { count: 0, subjects: 0, first: index };
  return memberOf(zeroOutline(reading, zero), reading.text, index, namesakes);
}

export const membersOf: (reading: Reading) => readonly Member[] = memoize((reading: Reading) => {
  const { document, text } = reading;
  const zeros = groupBy(document.zeros, ({ sentence }) => sentence);
  const placeOf = (it: Phrase | Zero): number => ("end" in it ? it.end : it.position + 0.5);
  const startOf = (it: Phrase | Zero): number => ("end" in it ? it.start : 0);
  const inOrder = document.sentences.flatMap((_, sentence) =>
    [...phrasesOf(document, sentence), ...(zeros.get(sentence) ?? [])].sort(
      (a, b) => placeOf(a) - placeOf(b) || startOf(b) - startOf(a),
    ),
  );
  const byStem = new Map<string, Namesakes>();
  return inOrder.map((item, index): Member => {
    if (!("end" in item)) return zeroMember(reading, item, index);
    const outline = phraseOutline(reading, item);
    const stem = stemOf(text, outline);
    const namesakes = byStem.get(stem) ?? { count: 0, subjects: 0, first: index };
    byStem.set(stem, namesakes);
    namesakes.count++;
    if (isSubject(outline)) namesakes.subjects++;
    return memberOf(outline, text, index, namesakes);
  });
});
