/** What every system looks like from outside. A notebook cell can define one in a few lines. */
import type { Detection } from "../detectors/learned/detection.js";
import type { Document, Phrase, Zero } from "../document/model.js";
import type { SegmentedText } from "../document/segmentation.js";
import type { Encoder } from "../encoder/encoder.js";
import type { RunRecord, ScoreKind } from "../records/record.js";
import type { JsonObject } from "../support/hash.js";
import type { WorkOptions } from "../support/progress.js";

/**
 * What a system is given. Both give gold syntax and every zero's position, and ask about the
 * anaphoric ones. `gold-clusters` also gives the chains of overt mentions.
 */
export type Setting = "gold-azp" | "gold-clusters";

/** One zero to resolve. Its document holds no label that the setting does not give. */
export interface Problem {
  readonly document: Document;
  readonly zero: Zero;
  /** In text order. */
  readonly candidates: readonly Phrase[];
}

/** A problem with its answers, for training. */
export interface Example extends Problem {
  /** For each candidate, whether it is an earlier mention of the zero's entity. */
  readonly gold: readonly boolean[];
}

export interface TrainingData {
  readonly train: readonly Example[];
  /** For choosing among epochs or settings, and nothing else. */
  readonly dev: readonly Example[];
  /** The training documents with all their labels, for systems that learn from whole chains. */
  readonly documents: readonly Document[];
  /** The dev documents likewise, for choosing thresholds and calibrating. */
  readonly devDocuments?: readonly Document[];
}

export interface ResolverContext extends WorkOptions {
  readonly seed: number;
  /** Present when the resolver names `layers`. */
  readonly encoder?: Encoder;
}

export interface Answer {
  /** One score for each candidate; higher is better. */
  readonly scores: readonly number[];
  /** The answer's index, or null for none. Left out, it is the best score, the nearest of equals. */
  readonly chosen?: number | null;
  /** The candidates that were scored, where a system has its own instead of the problem's. */
  readonly candidates?: readonly Phrase[];
}

export interface LinkedZero extends Required<Answer> {
  /** That the answer is right; for a detected zero, also that it is a zero at all. */
  readonly probability: number;
  /** The chosen phrase and the earlier mentions that the system links it to, the nearest first. */
  readonly chain: readonly Phrase[];
}

/** What was found in a plain text, and an answer for each of its zeros. */
export interface ReadText {
  readonly detection: Detection;
  readonly zeros: readonly LinkedZero[];
}

/** The part of a model that needs no annotation. */
export interface TextReader {
  readText(text: SegmentedText, work: WorkOptions): Promise<ReadText>;
  /** The same for documents' plain text, through the vector cache. */
  readDocuments(documents: readonly Document[], work: WorkOptions): Promise<ReadText[]>;
  /** Unloads the networks, which `readText` leaves loaded. */
  release(): Promise<void>;
}

export interface Model {
  /**
   * Problems come in text order, a document's all together. With `mayDecline`, some of their zeros
   * have no antecedent, and a system that can tell answers those with null.
   */
  resolve(
    problems: readonly Problem[],
    work: WorkOptions & { readonly mayDecline?: boolean },
  ): Promise<Answer[]>;
  readonly reader?: TextReader;
  /** Writes what was learned into an existing folder. */
  save?(folder: string): Promise<void>;
  /** Frees memory that the garbage collector cannot. */
  dispose?(): void;
  /** The numerical backend, for the run record. */
  readonly backend?: string;
  readonly training?: RunRecord["training"];
  readonly details?: JsonObject;
}

export interface Resolver {
  readonly name: string;
  /** Must change whenever the behaviour does: finished runs are found by it. */
  readonly version: string;
  readonly setting: Setting;
  readonly scoreKind: ScoreKind;
  /** Whether the system learns, and so needs training data and a seed. */
  readonly learns: boolean;
  /** The encoder layers that it reads, if any. */
  readonly layers?: string;
  /** Every hyperparameter, and the names of those that differ from the system's defaults. */
  readonly options: JsonObject;
  readonly changed: readonly string[];
  /** Settles the options that depend on the training documents, before the run is named. */
  settle?(training: readonly Document[]): Resolver;
  /** Does the slow, cacheable part of its work on these documents ahead of time. */
  prepare?(documents: readonly Document[], context: ResolverContext): Promise<void>;
  train(data: TrainingData, context: ResolverContext): Promise<Model>;
  /** Reads back what `Model.save` wrote. */
  load?(folder: string, context: ResolverContext): Promise<Model>;
}
