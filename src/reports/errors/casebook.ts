/**
 * Runs joined with their corpus, as plain data. Rows and views are made from this alone, so a
 * notebook and the explorer's page share their code. Nothing here may need Node.
 */
import type { Referent, Role, Span } from "../../document/model.js";
import { compareNearness } from "../../document/text.js";
import type { ScoreKind } from "../../evaluation/record.js";
import { softmax } from "../../neural/softmax.js";

/**
 * What choosing a phrase would amount to. The span is wrong where it and a mention of the entity
 * each hold the other's head. A name inside its title has another head, and so is a wrong entity.
 */
export type Verdict = "correct" | "right entity, wrong span" | "agreement clash" | "wrong entity";

export interface JudgedPhrase extends Span {
  readonly role: Role | null;
  readonly verdict: Verdict;
}

/** What the corpus says of a zero, whichever system tries it. Null is "does not apply or show". */
export interface Traits {
  readonly zeroRole: Role | null;
  /** As the predicate of a dropped subject shows them. */
  readonly person: string | null;
  readonly number: string | null;
  readonly gender: string | null;
  /** Sentences back to the gold antecedent. */
  readonly distance: number | null;
  readonly antecedentRole: Role | null;
  readonly antecedentType: "name" | "pronoun" | "nominal" | null;
  readonly antecedentPerson: string | null;
  readonly antecedentNumber: string | null;
  readonly antecedentGender: string | null;
  /** How the entity was last referred to: `zero` inside a chain of zeros. */
  readonly lastMention: "overt" | "zero" | null;
  /** What the corpus says that the zero stands for. */
  readonly goldPerson: string | null;
  readonly goldNumber: string | null;
  readonly goldGender: string | null;
  readonly goldPronoun: string | null;
}

export interface Case {
  /** The same in every run: see `byZeroId`. */
  readonly id: string;
  /** The index in `Casebook.texts`. */
  readonly text: number;
  readonly sentence: number;
  readonly position: number;
  readonly predicate: number | null;
  /** False for a detected zero that the corpus does not have. */
  readonly inCorpus: boolean;
  /** False where the corpus does not say what its zeros refer to. */
  readonly linksMarked: boolean;
  readonly traits: Traits;
  /** The entity's earlier mentions; none unless the zero is anaphoric. */
  readonly antecedents: readonly Span[];
  /** The one of them that rows and traits speak of. */
  readonly gold: Span | null;
  /** The candidates of all runs together. */
  readonly phrases: readonly JudgedPhrase[];
}

export interface Text {
  readonly document: string;
  readonly genre: string;
  readonly language: string;
  /** Each word with the space after it, if it has one. */
  readonly sentences: readonly (readonly string[])[];
}

/** One run's answer to one case. Indices are those of `Case.phrases`. */
export interface Attempt {
  readonly split: string;
  readonly found: boolean;
  /** Null, or past the end, for a phrase that was no candidate in this run. */
  readonly scores: readonly (number | null)[];
  readonly chosen: number | null;
  readonly predicted?: Referent;
}

/** What a run is called, and which runs it belongs with. */
export interface RunLabel {
  readonly name: string;
  /** The name of the runs that differ from it only in their layers. */
  readonly sweep: string;
  /** The name of the runs that differ from it only in their seeds. */
  readonly pool: string;
  /** Its heading in a list of runs. */
  readonly group: string;
  /** What must stand with its scores, such as that it was trained on some of these documents. */
  readonly cautions: readonly string[];
}

export interface JoinedRun extends RunLabel {
  readonly id: string;
  readonly system: string;
  readonly setting: string;
  readonly scoreKind: ScoreKind;
  /** Null unless the run reads a single layer. */
  readonly layer: number | null;
  readonly splits: readonly string[];
  /** One for each case; null where the run has no such zero. */
  readonly attempts: readonly (Attempt | null)[];
}

export interface Casebook {
  readonly corpus: string;
  /** What must stand with scores on this corpus. */
  readonly caveats: readonly string[];
  readonly texts: readonly Text[];
  readonly cases: readonly Case[];
  readonly runs: readonly JoinedRun[];
}

export function wordsOf({ sentences }: Text, { sentence, start, end }: Span): string {
  return sentences[sentence]!.slice(start, end).join("").trimEnd();
}

/** The single-layer runs of `run`'s own sweep, by layer. None unless there are several. */
export function sweepOf({ runs }: Casebook, run: JoinedRun): JoinedRun[] {
  const own = runs.filter(({ layer, sweep }) => layer !== null && sweep === run.sweep);
  return own.length > 1 ? own.sort((a, b) => a.layer! - b.layer!) : [];
}

export interface Ranked {
  /** The index in `Case.phrases`. */
  readonly index: number;
  readonly score: number;
  /** Null for a rule, which only orders its candidates. */
  readonly probability: number | null;
}

/** A run's candidates, best first. Among equal scores: the answer, then the nearest. */
export function rankingOf({ phrases }: Case, attempt: Attempt, kind: ScoreKind): Ranked[] {
  const { scores, chosen } = attempt;
  const order = [...scores.keys()]
    .filter((index) => scores[index] !== null)
    .sort(
      (a, b) =>
        scores[b]! - scores[a]! ||
        Number(b === chosen) - Number(a === chosen) ||
        compareNearness(phrases[b]!, phrases[a]!),
    );
  const sorted = order.map((index) => scores[index]!);
  const probabilities = kind === "logit" ? softmax(sorted) : kind === "probability" ? sorted : [];
  return order.map((index, at) => {
    return { index, score: sorted[at]!, probability: probabilities[at] ?? null };
  });
}

/** Each phrase's rank in a run, from 1. A phrase that was no candidate has none. */
export function ranksOf(zero: Case, attempt: Attempt | null | undefined): Map<number, number> {
  const ranking = attempt ? rankingOf(zero, attempt, "rank") : [];
  return new Map(ranking.map(({ index }, at) => [index, at + 1]));
}
