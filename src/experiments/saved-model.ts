/** A trained model's folder: `model.json`, what the system itself saves, and the run's record. */
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Document } from "../document/model.js";
import { defaultEncoder } from "../encoder/model-files.js";
import { type Encoder, loadEncoder } from "../encoder/encoder.js";
import type { RunIdentity } from "../records/provenance.js";
import { type RunRecord, runRecordSchema } from "../records/record.js";
import type { Model, Resolver, TextReader } from "../resolvers/resolver.js";
import { chooseResolver } from "../resolvers/systems.js";
import { errorAt, InputError } from "../support/errors.js";
import { readJson, writeJson } from "../support/files.js";
import { packagePath } from "../support/paths.js";
import type { WorkOptions } from "../support/progress.js";
import { fingerprint } from "./fingerprint.js";

export const MANIFEST = "model.json";
const MODEL_VERSION = 1;

/** The `entity` model that comes with the package. */
export const SHIPPED_MODEL: string = packagePath("data", "model");

const manifestSchema = z.object({
  format: z.literal("prodrop-model", "not a prodrop model"),
  version: z.literal(MODEL_VERSION, "written by a newer prodrop; upgrade to read it"),
  run: runRecordSchema,
  trainedOn: z.array(z.string()),
});

export interface SavedModel {
  readonly resolver: Resolver;
  readonly model: Model;
  /** What it was trained with and on. */
  readonly run: RunIdentity;
  /** The fingerprints of the training documents. */
  readonly trainedOn: ReadonlySet<string>;
}

/** The manifest goes first and comes last, so a folder never pairs it with other weights. */
export async function saveModel(
  folder: string,
  { model, run, documents }: { model: Model; run: RunRecord; documents: readonly Document[] },
): Promise<void> {
  await mkdir(folder, { recursive: true });
  await rm(join(folder, MANIFEST), { force: true });
  await model.save?.(folder);
  const trainedOn = documents.map(fingerprint);
  const manifest = { format: "prodrop-model", version: MODEL_VERSION, run, trainedOn };
  await writeJson(join(folder, MANIFEST), manifest);
}

async function encoderOf(
  path: string,
  trainedWith: NonNullable<RunRecord["encoder"]>,
  options: WorkOptions & { encoder?: string },
): Promise<Encoder> {
  // A folder's name was recorded without its path, so only a Hub name can be followed.
  const followable = trainedWith.name.includes("/") && !process.env.PRODROP_ENCODER;
  const name = options.encoder ?? (followable ? trainedWith.name : defaultEncoder());
  const encoder = await loadEncoder({ ...options, encoder: name });
  if (encoder.checksum === trainedWith.checksum) return encoder;
  const cause = `it was trained with the encoder ${trainedWith.name}, and ${name} is another`;
  throw errorAt(path, undefined, `${cause}. Name the right one with --encoder.`);
}

export async function loadModel(
  folder: string,
  options: WorkOptions & { encoder?: string },
): Promise<SavedModel> {
  const path = join(folder, MANIFEST);
  if (!existsSync(path)) {
    throw errorAt(folder, undefined, `no ${MANIFEST} here. \`prodrop train --out\` writes one.`);
  }
  const { run, trainedOn } = await readJson(path, manifestSchema);
  const { system, layers, seed } = run.config;
  const resolver = chooseResolver({
    system,
    layers: layers ?? undefined,
    options: run.config.options,
  });
  const encoder = run.encoder ? await encoderOf(path, run.encoder, options) : undefined;
  const loaded = await resolver.load!(folder, { ...options, seed: seed ?? 0, encoder });
  // So that a record made with the saved model says as much as the one that it may replace.
  const model = { ...loaded, training: run.training, details: run.details };
  return { resolver, model, run, trainedOn: new Set(trainedOn) };
}

export function readerOf({ resolver, model }: SavedModel): TextReader {
  if (model.reader) return model.reader;
  throw new InputError(`this ${resolver.name} model cannot read plain text: it has no detectors`);
}
