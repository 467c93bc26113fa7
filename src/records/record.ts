import { z } from "zod";
import type { Interval } from "../metrics/bootstrap.js";
import type { Counts } from "../metrics/resolution.js";
import type { JsonObject } from "../support/hash.js";

export const RECORD_VERSION = 1;

export interface SplitResult extends Counts {
  /** The 95% bootstrap interval of F over documents. */
  readonly interval: Interval;
  readonly genres: Readonly<Record<string, Counts & { readonly interval: Interval }>>;
}

export interface EpochResult {
  readonly epoch: number;
  readonly loss: number;
  readonly devF1: number;
}

export interface RunConfiguration {
  readonly system: string;
  /** Changes whenever the system's behaviour does, so that an old run never answers for it. */
  readonly systemVersion: string;
  /** What was gold, such as `gold-azp` or `gold-clusters`. */
  readonly setting: string;
  /** `1` to `12`, `last4` or `all`; null for a system without an encoder. */
  readonly layers: string | null;
  /** Null for a system without randomness. */
  readonly seed: number | null;
  /** Every hyperparameter, defaults included. */
  readonly options: JsonObject;
  /** The hyperparameters that differ from the system's defaults. */
  readonly changed: readonly string[];
}

/** How to read candidates' scores: softmax inputs, probabilities, or a rule's mere order. */
export type ScoreKind = "logit" | "probability" | "rank";

/** One system run on one corpus. It holds no corpus text. docs/records.md describes the files. */
export interface RunRecord {
  readonly format: "prodrop-run";
  readonly version: typeof RECORD_VERSION;
  /** The files' base name: readable, and ending in a hash of configuration, corpus and encoder. */
  readonly id: string;
  readonly createdAt: string;
  readonly config: RunConfiguration;
  readonly corpus: {
    readonly name: string;
    readonly checksum: string;
    readonly demonstration: boolean;
  };
  readonly encoder: { readonly name: string; readonly checksum: string } | null;
  readonly code: { readonly version: string; readonly commit: string | null };
  readonly runtime: {
    readonly backend: string;
    readonly threads: number;
    readonly node: string;
    readonly processor: string;
    readonly peakMegabytes: number;
  };
  /** Wall-clock seconds by stage. */
  readonly timings: Readonly<Record<string, number>>;
  readonly training: { readonly bestEpoch: number; readonly epochs: readonly EpochResult[] } | null;
  readonly scoreKind: ScoreKind;
  /** Results by split: `dev` and `test`, or `all` after cross-validation. */
  readonly splits: Readonly<Record<string, SplitResult>>;
  /** What only this system has to say, such as learned layer weights or feature importances. */
  readonly details: JsonObject;
}

const count = z.int().nonnegative();
const scored = z.object({
  hits: count,
  key: count,
  response: count,
  reachable: count,
  interval: z.tuple([z.number(), z.number()]),
});
const jsonObject = z.record(z.string(), z.json());

export const runRecordSchema: z.ZodType<RunRecord> = z.object({
  format: z.literal("prodrop-run", "not a prodrop run record"),
  version: z.literal(RECORD_VERSION, "written by a newer prodrop; upgrade to read it"),
  id: z.string().regex(/^[\p{L}\p{N}_-][\p{L}\p{N}._-]*$/u),
  createdAt: z.string(),
  config: z.object({
    system: z.string(),
    systemVersion: z.string(),
    setting: z.string(),
    layers: z.string().nullable(),
    seed: z.int().nullable(),
    options: jsonObject,
    changed: z.array(z.string()),
  }),
  corpus: z.object({ name: z.string(), checksum: z.string(), demonstration: z.boolean() }),
  encoder: z.object({ name: z.string(), checksum: z.string() }).nullable(),
  code: z.object({ version: z.string(), commit: z.string().nullable() }),
  runtime: z.object({
    backend: z.string(),
    threads: count,
    node: z.string(),
    processor: z.string(),
    peakMegabytes: count,
  }),
  timings: z.record(z.string(), z.number()),
  training: z
    .object({
      bestEpoch: count,
      epochs: z.array(z.object({ epoch: count, loss: z.number(), devF1: z.number() })),
    })
    .nullable(),
  scoreKind: z.enum(["logit", "probability", "rank"]),
  splits: z.record(z.string(), scored.extend({ genres: z.record(z.string(), scored) })),
  details: jsonObject,
});
