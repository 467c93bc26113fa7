/** What both stand-in clusterers know of a mention and an earlier one. */
import { agreesIn } from "../../document/agreement.js";
import type { Document, Token } from "../../document/model.js";
import { lemmaOf } from "../../document/word-classes.js";
import type { FeatureTable } from "../../learning/feature-forest.js";
import { groupBy, memoize } from "../../support/collections.js";
import { mentionsBetween, sentencesApart } from "../crete/distances.js";
import { type Member, phraseMembers, tokensAround } from "../crete/members.js";

export interface MentionPair {
  readonly document: Document;
  readonly earlier: Member;
  readonly later: Member;
}

/** Polish taggers often miss a name's lemma, so words are compared by their first letters. */
const STEM_LENGTH = 4;
const SENTENCES_BACK = 3;

interface Wording {
  readonly lemmas: string;
  readonly stems: readonly string[];
  readonly initials: string;
}

const wordings = memoize((): Map<Member, Wording> => new Map());

function wordingOf(document: Document, member: Member): Wording {
  const known = wordings(document);
  if (!known.has(member)) {
    const words = tokensAround(document, member)
      .slice(member.start, member.end)
      .filter(({ upos }: Token) => !["PUNCT", "ADP", "CCONJ"].includes(upos ?? ""));
    known.set(member, {
      lemmas: words.map(lemmaOf).join(" "),
      stems: words.map(({ form }) => form.toLowerCase().slice(0, STEM_LENGTH)),
      initials: words.map(({ form }) => form.toLowerCase().slice(0, 1)).join(""),
    });
  }
  return known.get(member)!;
}

const wording =
  <T>(compare: (earlier: Wording, later: Wording) => T) =>
  ({ document, earlier, later }: MentionPair): T =>
    compare(wordingOf(document, earlier), wordingOf(document, later));

const shareIn = (a: Wording, b: Wording): number =>
  a.stems.filter((stem) => b.stems.includes(stem)).length / (a.stems.length || 1);

const abbreviates = (a: Wording, b: Wording): boolean =>
  b.initials.length > 1 && a.lemmas === b.initials;

const encloses = (outer: Member, inner: Member): boolean =>
  outer.sentence === inner.sentence && outer.start <= inner.start && inner.end <= outer.end;

const nested = memoize((document: Document) => {
  const bySentence = groupBy(phraseMembers(document), ({ sentence }) => sentence);
  return new Set(
    phraseMembers(document).filter((inner) =>
      bySentence.get(inner.sentence)!.some((outer) => outer !== inner && encloses(outer, inner)),
    ),
  );
});

/** Whether two mentions share a word or one abbreviates the other. */
const looksAlike: (pair: MentionPair) => boolean = wording(
  (a, b) => shareIn(a, b) > 0 || abbreviates(a, b) || abbreviates(b, a),
);

export const MENTION_PAIR_FEATURES: FeatureTable<MentionPair> = {
  "same lemmas": wording((a, b) => a.lemmas !== "" && a.lemmas === b.lemmas),
  "same last word": wording((a, b) => a.stems.length > 0 && a.stems.at(-1) === b.stems.at(-1)),
  "words of the earlier in the later": wording(shareIn),
  "words of the later in the earlier": wording((a, b) => shareIn(b, a)),
  abbreviation: wording((a, b) => abbreviates(a, b) || abbreviates(b, a)),
  "same name type": ({ earlier, later }) => !!later.nameType && earlier.nameType === later.nameType,
  "one inside the other": ({ earlier, later }) => encloses(earlier, later),
  "earlier is nested": ({ document, earlier }) => nested(document).has(earlier),
  "later is nested": ({ document, later }) => nested(document).has(later),
  "earlier type": ({ earlier }) => earlier.kind,
  "later type": ({ later }) => later.kind,
  "earlier is subject": ({ earlier }) => earlier.role === "subject",
  "later is subject": ({ later }) => later.role === "subject",
  "earlier length": ({ earlier }) => earlier.end - earlier.start,
  "later length": ({ later }) => later.end - later.start,
  "earlier's sentence": ({ earlier }) => earlier.sentence,
  "agree in number": ({ earlier, later }) => agreesIn("Number", earlier.agreement, later.agreement),
  "agree in gender": ({ earlier, later }) => agreesIn("Gender", earlier.agreement, later.agreement),
  "agree in person": ({ earlier, later }) => agreesIn("Person", earlier.agreement, later.agreement),
  "distance in sentences": ({ document, earlier, later }) =>
    sentencesApart(document, earlier, later),
  "distance in mentions": ({ document, earlier, later }) =>
    mentionsBetween(document, earlier, later),
};

/** Only alike wording links nouns and names. A pronoun or a zero may link to anything close. */
export function mayCorefer(pair: MentionPair): boolean {
  const { document, earlier, later } = pair;
  if (later.kind !== "zero" && later.kind !== "pronoun") return looksAlike(pair);
  return sentencesApart(document, earlier, later) <= SENTENCES_BACK;
}
