/** The linguistics of an error: what the corpus says of a zero, and of each phrase for it. */
import { phrasesOf } from "../candidates/candidates.js";
import {
  type Agreement,
  AGREEMENT_FEATURES,
  agreesIn,
  nominalAgreement,
  verbAgreement,
} from "../document/agreement.js";
import {
  antecedentsOf,
  endsBefore,
  entitiesOfZero,
  matchesMention,
} from "../document/coreference.js";
import type { Document, HeadedSpan, Phrase, Span, Zero } from "../document/model.js";
import { compareSpans } from "../document/text.js";
import type { Prediction, ScoredCandidate } from "../records/predictions.js";
import { compareNearness } from "../resolvers/choice.js";
import type { Case, JudgedPhrase, Traits, Verdict } from "./casebook.js";

type ZeroFacts = Pick<Zero, "sentence" | "predicate"> & Partial<Pick<Zero, "role">>;

function phraseAt(document: Document, span: HeadedSpan): Phrase | undefined {
  return phrasesOf(document, span.sentence).find((it) => matchesMention(document, it, span));
}

function bare({ sentence, start, end }: Span): Span {
  return { sentence, start, end };
}

/** Nothing where the verb shows nothing, as in Chinese, or the zero is not its subject. */
function zeroAgreement(
  { sentences }: Document,
  { sentence, predicate, role }: ZeroFacts,
): Agreement {
  const { tokens } = sentences[sentence]!;
  if (role !== "subject" || predicate === undefined || !tokens[predicate]) return {};
  const agreement = verbAgreement(tokens, predicate);
  return (agreement.Number ?? tokens[predicate].features?.Person) ? agreement : {};
}

function phraseAgreement({ sentences }: Document, span: HeadedSpan): Agreement {
  const { tokens } = sentences[span.sentence]!;
  const head = tokens[span.head]!;
  if (!head.features) return {};
  const agreement = nominalAgreement(head);
  // The head of "Ana y Luis" is singular and feminine, and the phrase is neither.
  const mayBeConjoined = tokens.slice(span.head, span.end).some(({ upos }) => upos === "CCONJ");
  return mayBeConjoined ? { Person: agreement.Person } : agreement;
}

/** Each holds the other's head, which "the mayor of Lyon" and "Lyon" do not. */
function isRecutOf(a: HeadedSpan, b: HeadedSpan): boolean {
  const holds = ({ start, end }: Span, token: number): boolean => start <= token && token < end;
  return a.sentence === b.sentence && holds(a, b.head) && holds(b, a.head);
}

function typeOf(document: Document, mention: HeadedSpan): Traits["antecedentType"] {
  const { upos } = document.sentences[mention.sentence]!.tokens[mention.head]!;
  if (upos === "PRON" || upos === "DET") return "pronoun";
  return upos === "PROPN" || phraseAt(document, mention)?.nameType ? "name" : "nominal";
}

export interface Diagnosis {
  readonly facts: Omit<Case, "id" | "text" | "phrases">;
  readonly judge: (candidate: ScoredCandidate) => JudgedPhrase;
}

/** Records keep neither the predicate nor the role of a zero that the corpus does not have. */
function detectedZero({ sentence, position }: Prediction, setting: string): ZeroFacts {
  // From tags only subjects are found, each just before its verb. From plain text, any zero may be.
  return setting === "text" ? { sentence } : { sentence, predicate: position, role: "subject" };
}

export function diagnose(document: Document, prediction: Prediction, setting: string): Diagnosis {
  const { zero: index, sentence, position } = prediction;
  const zero = index === null ? detectedZero(prediction, setting) : document.zeros[index]!;
  const entities = index === null ? [] : entitiesOfZero(document, index);
  const antecedents = index === null ? [] : antecedentsOf(document, index).sort(compareNearness);
  // A clitic or a possessive may be nearer, but no resolver could choose it.
  const gold = antecedents.findLast((it) => phraseAt(document, it)) ?? antecedents.at(-1);
  const wanted = zeroAgreement(document, zero);
  const golden = gold ? phraseAgreement(document, gold) : {};
  const followsZero = entities.some(({ zeros }) =>
    zeros.some((it) => it < index! && antecedents.every((m) => endsBefore(m, document.zeros[it]!))),
  );

  const verdictOf = (candidate: ScoredCandidate): Verdict => {
    if (candidate.gold) return "correct";
    const isOwn = entities.some(({ mentions }) => mentions.some((it) => isRecutOf(it, candidate)));
    const isAnother = (): boolean =>
      document.entities.some(
        (it) => !entities.includes(it) && it.mentions.some((m) => !compareSpans(m, candidate)),
      );
    if (isOwn && !isAnother()) return "right entity, wrong span";
    const own = phraseAgreement(document, candidate);
    // Where the gold disagrees too, as a speaker's name does with "I", agreement was no clue.
    const clashes = AGREEMENT_FEATURES.some(
      (feature) => !agreesIn(feature, wanted, own) && agreesIn(feature, wanted, golden),
    );
    return clashes ? "agreement clash" : "wrong entity";
  };

  const traits: Traits = {
    zeroRole: zero.role ?? null,
    person: wanted.Person ?? null,
    number: wanted.Number ?? null,
    gender: wanted.Gender ?? null,
    distance: gold ? sentence - gold.sentence : null,
    antecedentRole: (gold && phraseAt(document, gold)?.role) ?? null,
    antecedentType: gold ? typeOf(document, gold) : null,
    antecedentPerson: golden.Person ?? null,
    antecedentNumber: golden.Number ?? null,
    antecedentGender: golden.Gender ?? null,
    lastMention: gold ? (followsZero ? "zero" : "overt") : null,
  };
  return {
    facts: {
      sentence,
      position,
      predicate: zero.predicate ?? null,
      inCorpus: index !== null,
      traits,
      antecedents: antecedents.map(bare),
      gold: gold ? bare(gold) : null,
    },
    judge: (candidate) => ({
      ...bare(candidate),
      role: phraseAt(document, candidate)?.role ?? null,
      verdict: verdictOf(candidate),
    }),
  };
}
