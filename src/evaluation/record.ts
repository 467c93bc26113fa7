/** A run's record: what it holds, and how it is named. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { omit, without } from "es-toolkit";
import { z } from "zod";
import { type JsonObject, sha256OfValue } from "../support/hash.js";
import { packagePath, packageVersion } from "../support/paths.js";
import { threadCount } from "../support/threads.js";
import type { Interval } from "./bootstrap.js";
import type { Counts } from "./counts.js";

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
  /** The saved model that training started from: what it was called, and its run's id. */
  readonly from?: { readonly name: string; readonly id: string };
}

/** How to read candidates' scores: softmax inputs, probabilities, or a rule's mere order. */
export type ScoreKind = "logit" | "probability" | "rank";

/** The documents, of those to be scored, that the model was trained on. */
export interface Seen {
  readonly documents: number;
  /** True where they were scored on request, so that the score flatters. Else they were left out. */
  readonly scored: boolean;
}

/** One system run on one corpus. It holds no corpus text. docs/experiments.md describes the files. */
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
  readonly encoder: {
    readonly name: string;
    readonly checksum: string;
    /** Of all that decides its output, and so the same after its files are saved anew. */
    readonly contentHash?: string;
  } | null;
  /** The command that repeats it. A resolver of your own has none. */
  readonly command?: string;
  readonly code: {
    readonly version: string;
    readonly commit: string | null;
    /** Of the code that computes the system. */
    readonly checksum?: string;
    /** A checksum of the documents as they were read. */
    readonly documents?: string;
  };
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
  /** Absent where the model had seen none of the documents. */
  readonly seen?: Seen;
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
    from: z.object({ name: z.string(), id: z.string() }).optional(),
  }),
  corpus: z.object({ name: z.string(), checksum: z.string(), demonstration: z.boolean() }),
  encoder: z
    .object({ name: z.string(), checksum: z.string(), contentHash: z.string().optional() })
    .nullable(),
  command: z.string().optional(),
  code: z.object({
    version: z.string(),
    commit: z.string().nullable(),
    checksum: z.string().optional(),
    documents: z.string().optional(),
  }),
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
  seen: z.object({ documents: count, scored: z.boolean() }).optional(),
  details: jsonObject,
});

/** A name that any file system accepts. */
export function safeName(name: string): string {
  return name.replace(/[^\p{L}\p{N}._-]+|^\./gu, "_").slice(0, 60);
}

/** All that decides a run's result, and so names it. */
export type RunIdentity = Pick<RunRecord, "config" | "corpus" | "encoder">;

export function runId({ config, corpus, encoder }: RunIdentity): string {
  const hash = sha256OfValue([config, corpus.checksum, encoder?.checksum ?? null]);
  const parts = [
    safeName(config.system),
    config.layers === null ? [] : safeName(`layer-${config.layers}`),
    config.seed === null ? [] : `seed-${config.seed}`,
    hash.slice(0, 12),
  ];
  return parts.flat().join("_");
}

function gitCommit(): string | null {
  // Without this check, an installed copy would report the commit of the project around it.
  if (!existsSync(packagePath(".git"))) return null;
  try {
    const options = { cwd: packagePath(), encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("git", ["describe", "--always", "--dirty", "--abbrev=12"], options).trim();
  } catch {
    return null;
  }
}

/** The part of a record that says what was run, when, and on which code and machine. */
export function describeRun(
  identity: RunIdentity,
  backend: string,
): Omit<RunRecord, "timings" | "training" | "scoreKind" | "splits" | "details"> {
  const { name, checksum, demonstration } = identity.corpus;
  return {
    format: "prodrop-run",
    version: RECORD_VERSION,
    id: runId(identity),
    createdAt: new Date().toISOString(),
    config: identity.config,
    corpus: { name, checksum, demonstration },
    encoder: identity.encoder,
    code: { version: packageVersion(), commit: gitCommit() },
    runtime: {
      backend,
      threads: threadCount(),
      node: process.versions.node,
      processor: cpus()[0]?.model ?? "unknown",
      peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024),
    },
  };
}

/** A score on training documents is a changed option, so it has an id, a pool and a label apart. */
export function withSeenMark<T extends RunIdentity>(identity: T, seen: Seen | undefined): T {
  const { options, changed } = identity.config;
  const mark = seen?.scored ? { includeSeen: true } : undefined;
  const config = {
    ...identity.config,
    options: { ...omit(options, ["includeSeen"]), ...mark },
    changed: [...without(changed, "includeSeen"), ...Object.keys(mark ?? {})],
  };
  return { ...identity, config };
}

/** The options that name the corpus that a model learned from. */
export function originOptions({ name, checksum }: RunIdentity["corpus"]): Record<string, string> {
  return { trainedOn: name, trainedOnChecksum: checksum };
}

/** The model of `source` on another corpus. As a changed option, its origin keeps it out of pools. */
export function transferIdentity(source: RunIdentity, corpus: RunIdentity["corpus"]): RunIdentity {
  const { config, encoder } = source;
  const options = { ...config.options, ...originOptions(source.corpus) };
  const changed = [...config.changed, "trainedOn"];
  return { config: { ...config, options, changed }, corpus, encoder };
}

/** The name of the corpus that a transfer record's model learned from. Undefined for other records. */
export function trainedElsewhere({ config }: Pick<RunRecord, "config">): string | undefined {
  const { trainedOn } = config.options;
  return typeof trainedOn === "string" ? trainedOn : undefined;
}

/** False on a corpus that marks zeros but no antecedents, where F would be a meaningless 0. */
export function hasLinks({ splits }: RunRecord): boolean {
  return Object.values(splits).some(({ key }) => key > 0);
}
