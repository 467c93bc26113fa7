/**
 * After Chen and Ng (2015), "Chinese zero pronoun resolution: a joint unsupervised discourse-aware
 * model". A pronoun picks its antecedent by the candidate's context, salience included, and then
 * draws its person, number, gender and animacy from the antecedent's. EM learns both steps without
 * a link. A zero is tried as each pronoun that its verb allows, and the likeliest pair wins.
 */
import { join } from "node:path";
import { sum, sumBy } from "es-toolkit";
import { z } from "zod";
import { candidatesOf, phrasesOf } from "../../document/candidates.js";
import { withoutCoreference } from "../../document/coreference.js";
import type { Document, Phrase, Token, Zero } from "../../document/model.js";
import { nominalAgreement, phraseKind, verbAgreement } from "../../document/morphology.js";
import { referentOf } from "../../document/referent.js";
import { isSubject } from "../../document/syntax.js";
import { pronounOf } from "../../languages/pronouns.js";
import { InputError } from "../../support/errors.js";
import { readJson, writeJson } from "../../support/files.js";
import type { JsonObject } from "../../support/hash.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import { type Model, type Problem, type Resolver, settleOptions } from "../resolver.js";
import { CANDIDATE_FEATURES, pairsOf } from "./syntactic-features.js";

const NAME = "chen-ng-2015";
const COUNTS_FILE = "counts.json";

const schema = z.object({
  /** Rounds of EM. Their number is fixed, since choosing it on dev would use labels. */
  iterations: z.int().positive().max(1000),
  /** Whether to learn from zeros too, or from overt pronouns alone as Chen and Ng (2014) do. */
  zeros: z.boolean(),
});

const DEFAULTS: z.infer<typeof schema> = { iterations: 10, zeros: true };

const VALUES = {
  person: ["1", "2", "3"],
  number: ["singular", "plural"],
  gender: ["masculine", "feminine", "neuter"],
  animacy: ["animate", "inanimate"],
} as const;

type Attribute = keyof typeof VALUES;
type Attributes = Readonly<Partial<Record<Attribute, string | number>>>;
const ATTRIBUTES = Object.keys(VALUES) as Attribute[];

const headOf = ({ sentences }: Document, { sentence, head }: Phrase): Token =>
  sentences[sentence]!.tokens[head]!;

/** A pronoun's form can show what its tags do not, as 他, 她 and 它 do. */
export function attributesOf(document: Document, phrase: Phrase): Attributes {
  const head = headOf(document, phrase);
  const tagged = referentOf(nominalAgreement(head));
  const kind = phraseKind(document, phrase);
  if (kind !== "pronoun") return { ...tagged, animacy: kind === "person" ? "animate" : kind };
  if (tagged.person !== 3) return { ...tagged, animacy: "animate" };
  const formOf = (gender: (typeof VALUES.gender)[number]): string | undefined =>
    pronounOf(document.language, { ...tagged, gender });
  const [gender, other] = VALUES.gender.filter((each) => formOf(each) === head.form.toLowerCase());
  if (!gender || other) return tagged;
  // Without a word for "it", "he" and "she" also serve for things.
  const animacy = formOf("neuter") && (gender === "neuter" ? "inanimate" : "animate");
  return { ...tagged, gender, animacy };
}

/** The worst rank that is told apart. */
const RANKS = 5;

/** Mentions with one head word add up, by their role, and count half for each sentence back. */
export function salienceRanks({ document, zero, candidates }: Problem): number[] {
  const words = candidates.map((candidate) => headOf(document, candidate).form.toLowerCase());
  const salience = new Map<string, number>();
  candidates.forEach((candidate, at) => {
    const weight = isSubject(candidate) ? 4 : candidate.role === "object" ? 2 : 1;
    const faded = weight / 2 ** (zero.sentence - candidate.sentence);
    salience.set(words[at]!, (salience.get(words[at]!) ?? 0) + faded);
  });
  const above = (word: string): number =>
    [...salience.values()].filter((other) => other > salience.get(word)!).length;
  return words.map((word) => Math.min(RANKS, 1 + above(word)));
}

/** With the rank, these make a candidate's context. */
const CONTEXT = [
  "sentence distance",
  "candidate is subject",
  "candidate under an NP",
  "candidate clause is root",
];

interface Candidate {
  readonly rank: number;
  readonly context: string;
  readonly attributes: Attributes;
}

/** A pronoun or a zero, with those of its attributes that the text shows. */
interface Anaphor {
  readonly shown: Attributes;
  readonly candidates: readonly Candidate[];
}

function anaphorOf(problem: Problem, shown: Attributes): Anaphor {
  const ranks = salienceRanks(problem);
  const candidates = pairsOf(problem).map((pair, at) => ({
    rank: ranks[at]!,
    context: [ranks[at], ...CONTEXT.map((name) => Number(CANDIDATE_FEATURES[name]!(pair)))].join(),
    attributes: attributesOf(problem.document, pair.candidate),
  }));
  return { shown, candidates };
}

/** What a subject's verb shows of it. A Chinese verb shows nothing. */
function shownByVerb({ document, zero }: Problem): Attributes {
  const { tokens } = document.sentences[zero.sentence]!;
  if (zero.predicate === undefined || !isSubject(zero)) return {};
  const agreement = verbAgreement(tokens, zero.predicate);
  return agreement.Number ? referentOf(agreement) : {};
}

/** The personal pronouns, and every zero: which of them are anaphoric is a label too. */
function anaphorsOf(labelled: Document, withZeros: boolean): Anaphor[] {
  const document = withoutCoreference(labelled);
  const at = (zero: Zero): Problem => ({
    document,
    zero,
    candidates: candidatesOf(document, zero),
  });
  const pronouns = document.sentences
    .flatMap((_, sentence) => phrasesOf(document, sentence))
    .filter((phrase) => {
      const { upos, features } = headOf(document, phrase);
      return upos === "PRON" && features?.Person && features.Number;
    })
    .map((phrase) => {
      const { sentence, start: position, role } = phrase;
      const place = at({ sentence, position, role, marking: "leaf" });
      return anaphorOf(place, attributesOf(document, phrase));
    });
  const zeros = withZeros ? document.zeros.map(at) : [];
  return [...pronouns, ...zeros.map((problem) => anaphorOf(problem, shownByVerb(problem)))].filter(
    ({ candidates }) => candidates.length > 0,
  );
}

/** Expected counts, by the name of their event. Before the first round there are none. */
type Counts = Record<string, number>;

/** Counts that every table starts with. They tell EM that like goes with like. */
const PRIOR = { same: 10, different: 1 };

const eventOf = (attribute: Attribute, given: Attributes, value: string | number): string =>
  `${attribute} ${value} | ${given[attribute] ?? "unknown"}`;

/** P(the pronoun's value | the antecedent's). Where none is shown, that of the likeliest value. */
function agreement(counts: Counts, name: Attribute, given: Attributes, shown: Attributes): number {
  const countOf = (value: string | number): number =>
    (counts[eventOf(name, given, value)] ?? 0) +
    (String(value) === String(given[name]) ? PRIOR.same : PRIOR.different);
  const all = VALUES[name].map(countOf);
  return (shown[name] === undefined ? Math.max(...all) : countOf(shown[name])) / sum(all);
}

/** The odds of a link in the candidate's context, which at first halve with each rank. */
function odds(counts: Counts, { context, rank }: Candidate): number {
  const [linked = 0, unlinked = 0] = [counts[`link ${context}`], counts[`no link ${context}`]];
  return (linked + 2 ** -rank) / (unlinked + 1);
}

function weightsOf(counts: Counts, anaphor: Anaphor, names: readonly Attribute[]): number[] {
  return anaphor.candidates.map((candidate) =>
    names.reduce(
      (product, name) => product * agreement(counts, name, candidate.attributes, anaphor.shown),
      odds(counts, candidate),
    ),
  );
}

/** One round of EM. An attribute that is not shown sums to 1 over its values, and so drops out. */
function reestimate(counts: Counts, anaphors: readonly Anaphor[]): Counts {
  const next: Counts = {};
  const add = (event: string, count: number): void =>
    void (next[event] = (next[event] ?? 0) + count);
  for (const anaphor of anaphors) {
    const names = ATTRIBUTES.filter((name) => anaphor.shown[name] !== undefined);
    const weights = weightsOf(counts, anaphor, names);
    const total = sum(weights);
    anaphor.candidates.forEach(({ context, attributes }, at) => {
      const share = weights[at]! / total;
      add(`link ${context}`, share);
      add(`no link ${context}`, 1 - share);
      for (const name of names) add(eventOf(name, attributes, anaphor.shown[name]!), share);
    });
  }
  return next;
}

function modelOf(counts: Counts, details?: JsonObject): Model {
  const scoresOf = (problem: Problem): number[] =>
    weightsOf(counts, anaphorOf(problem, shownByVerb(problem)), ATTRIBUTES).map(Math.log);
  return {
    details,
    resolve: async (problems) => problems.map((problem) => ({ scores: scoresOf(problem) })),
    save: (folder) => writeJson(join(folder, COUNTS_FILE), counts),
  };
}

async function train(
  documents: readonly Document[],
  { iterations, zeros }: typeof DEFAULTS,
  work: WorkOptions,
): Promise<Model> {
  const anaphors = documents.flatMap((document) => anaphorsOf(document, zeros));
  if (anaphors.length === 0) throw new InputError("no training pronoun or zero has a candidate");
  const advance = startTask(`training ${NAME}`, iterations, "rounds", work);
  let counts: Counts = {};
  for (let round = 0; round < iterations; round++) {
    counts = reestimate(counts, anaphors);
    await advance();
  }
  const pairs = sumBy(anaphors, ({ candidates }) => candidates.length);
  return modelOf(counts, { size: "unsupervised", anaphors: anaphors.length, pairs });
}

export function chenNg2015(given: JsonObject): Resolver {
  const { options, changed } = settleOptions(NAME, schema, DEFAULTS, given);
  const countsSchema = z.record(z.string(), z.number().nonnegative());
  return {
    name: NAME,
    version: "1",
    setting: "gold-azp",
    scoreKind: "logit",
    learns: true,
    options,
    changed,
    train: ({ documents }, context) => train(documents, options, context),
    load: async (folder) => modelOf(await readJson(join(folder, COUNTS_FILE), countsSchema)),
  };
}
