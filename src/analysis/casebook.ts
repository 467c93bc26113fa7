/**
 * Runs joined with their corpus, as plain data. Rows and views are made from this alone, so a
 * notebook and the explorer's page share their code. Nothing here may need Node.
 */
import type { Role, Span } from "../document/model.js";
import type { ScoreKind } from "../records/record.js";

/** What choosing a phrase would amount to. */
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
}

export interface JoinedRun {
  readonly id: string;
  readonly name: string;
  readonly system: string;
  readonly setting: string;
  readonly scoreKind: ScoreKind;
  /** Null unless the run reads a single layer. */
  readonly layer: number | null;
  /** Equal for runs that differ only in their layers. */
  readonly sweep: string;
  /** One for each case; null where the run has no such zero. */
  readonly attempts: readonly (Attempt | null)[];
}

export interface Casebook {
  readonly corpus: string;
  /** The warning that must stand with scores from the embedded sample. */
  readonly warning: string | null;
  readonly texts: readonly Text[];
  readonly cases: readonly Case[];
  readonly runs: readonly JoinedRun[];
}

export function wordsOf({ sentences }: Text, { sentence, start, end }: Span): string {
  return sentences[sentence]!.slice(start, end).join("").trimEnd();
}

/** The single-layer runs of `run`'s own sweep, or else of another in its setting, by layer. */
export function sweepFor({ runs }: Casebook, run: JoinedRun): JoinedRun[] {
  const layered = runs.filter(({ layer, setting }) => layer !== null && setting === run.setting);
  const sweeps = [run, ...layered].map(({ sweep }) => layered.filter((it) => it.sweep === sweep));
  return (sweeps.find(({ length }) => length > 1) ?? []).sort((a, b) => a.layer! - b.layer!);
}
