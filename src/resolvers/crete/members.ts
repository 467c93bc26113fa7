/** Phrases and zeros in one shape, as members of clusters. Nothing here reads a label. */
import { phrasesOf } from "../../candidates/candidates.js";
import {
  type Agreement,
  agrees,
  isFiniteVerb,
  nominalAgreement,
  verbAgreement,
} from "../../document/agreement.js";
import { matchesMention } from "../../document/coreference.js";
import type { Document, HeadedSpan, Phrase, Role, Token } from "../../document/model.js";
import { compareSpans } from "../../document/text.js";
import { memoize } from "../../support/collections.js";

/** A zero is a member without width, whose head is its predicate. */
export interface Member extends Phrase {
  readonly kind: "name" | "pronoun" | "phrase" | "zero";
  readonly agreement: Agreement;
  readonly case?: string;
  /** The head's index among all the document's tokens. A gap lies half a token before the next. */
  readonly place: number;
}

/** For each sentence, how many tokens come before it. */
export const sentenceOffsets: (document: Document) => readonly number[] = memoize(
  ({ sentences }: Document) => {
    let offset = 0;
    return sentences.map(({ tokens }) => (offset += tokens.length) - tokens.length);
  },
);

export function tokensAround(document: Document, { sentence }: HeadedSpan): readonly Token[] {
  return document.sentences[sentence]!.tokens;
}

export function headOf(document: Document, member: HeadedSpan): Token | undefined {
  return tokensAround(document, member)[member.head];
}

/** Without syntax roles come from case, and a nominative that no verb agrees with is no subject. */
function roleOf(document: Document, phrase: Phrase): Role {
  if (document.syntax !== "tags" || phrase.role !== "subject") return phrase.role;
  const tokens = tokensAround(document, phrase);
  const own = nominalAgreement(tokens[phrase.head]!);
  const verbs = tokens.flatMap((token, at) =>
    isFiniteVerb(token) ? [verbAgreement(tokens, at)] : [],
  );
  return verbs.length === 0 || verbs.some((verb) => agrees(verb, own)) ? "subject" : "other";
}

/** A mention takes its role and name type from the phrase that it matches, if there is one. */
export function overtMember(document: Document, mention: HeadedSpan): Member {
  const { sentence, start, end, head } = mention;
  const phrases = phrasesOf(document, sentence);
  const phrase =
    phrases.find((each) => compareSpans(each, mention) === 0) ??
    phrases.find((each) => matchesMention(document, each, mention));
  const token = headOf(document, mention)!;
  const isName = phrase?.nameType !== undefined || token.upos === "PROPN";
  return {
    sentence,
    start,
    end,
    head,
    role: phrase ? roleOf(document, phrase) : "other",
    nameType: phrase?.nameType,
    kind: isName ? "name" : token.upos === "PRON" || token.upos === "DET" ? "pronoun" : "phrase",
    agreement: nominalAgreement(token),
    case: token.features?.Case,
    place: sentenceOffsets(document)[sentence]! + head,
  };
}

/** Every phrase in text order. Of those that count as one mention, only the longest. */
export const phraseMembers: (document: Document) => readonly Member[] = memoize(
  (document: Document) =>
    document.sentences.flatMap((_, sentence) =>
      phrasesOf(document, sentence)
        .filter((phrase, _, all) => {
          return all.find((other) => matchesMention(document, other, phrase)) === phrase;
        })
        .map((phrase) => overtMember(document, phrase)),
    ),
);

/** In the order of `Document.zeros`. */
export const zeroMembers: (document: Document) => readonly Member[] = memoize(
  (document: Document) =>
    document.zeros.map(({ sentence, position, predicate, role }): Member => {
      const { tokens } = document.sentences[sentence]!;
      const showsOnVerb = role === "subject" && predicate !== undefined;
      return {
        sentence,
        start: position,
        end: position,
        head: predicate ?? position,
        role,
        kind: "zero",
        agreement: showsOnVerb ? verbAgreement(tokens, predicate) : {},
        case: role === "subject" ? "Nom" : undefined,
        place: sentenceOffsets(document)[sentence]! + position - 0.5,
      };
    }),
);

/** Whether a member begins before a zero. It may also enclose it. */
export function precedes(member: Member, zero: Member): boolean {
  if (member.kind === "zero") return member.place <= zero.place;
  return (member.sentence - zero.sentence || member.start - zero.start) < 0;
}

export function asPhrase({ sentence, start, end, head, role, nameType }: Member): Phrase {
  return { sentence, start, end, head, role, nameType };
}
