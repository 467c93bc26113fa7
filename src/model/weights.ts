/** All that `entity` learns, its shapes, and the one file that holds it. */
import { join } from "node:path";
import { range, uniq } from "es-toolkit";
import type { Document } from "../document/model.js";
import { plainTextOf } from "../document/plain-text.js";
import { type Encoder, layersOf } from "../neural/encoder/encoder.js";
import { type WordInput, WordVectors } from "../neural/encoder/vectors.js";
import type { Arrays } from "../neural/ops.js";
import { type NamedArray, readTensors, writeTensors } from "../neural/safetensors.js";
import { errorAt } from "../support/errors.js";
import type { WorkOptions } from "../support/progress.js";
import { type Calibrations, CALIBRATIONS } from "./answers.js";
import { type EntityOptions, type Part, uses } from "./options.js";
import { type RankerShape, rankerShapes } from "./ranker.js";
import { noScaling, type Scaling } from "./scaling.js";
import { type TaggerShape, taggerShapes } from "./tagger.js";

/** What training and a trained model share. */
export interface Setup extends WordInput {
  readonly options: EntityOptions;
  readonly rankerShape: RankerShape;
  readonly taggerShape: TaggerShape;
  vectorsOf(documents: Iterable<Document>, work: WorkOptions): Promise<WordVectors>;
}

export function setUp(given: Encoder, setting: string, options: EntityOptions): Setup {
  const encoder = { ...given, precision: options.precision };
  const layers = layersOf(setting, encoder.config.num_hidden_layers);
  const input = { width: encoder.config.hidden_size, layers: layers.length };
  const words: WordInput = {
    encoder,
    layers,
    tokenisation: uses(options, "written-text") ? "written" : "words",
  };
  return {
    ...words,
    options,
    rankerShape: { ...input, wordUnits: options.wordUnits, pairUnits: options.pairUnits },
    taggerShape: { ...input, units: options.detectorUnits },
    vectorsOf: (documents, work) =>
      WordVectors.open(words, Array.from(documents, plainTextOf), work),
  };
}

export interface Learned {
  readonly scaling: Scaling;
  readonly rankers: readonly Arrays[];
  /** Absent without detectors. */
  readonly tagger?: { readonly arrays: Arrays; readonly threshold: number };
  readonly calibrations: Calibrations;
}

const FILE = "entity.safetensors";
/** It covers the networks, the features and the tags, on whose order the weights depend. */
const VERSION = 3;

/** What an earlier version lacked: these parts, and the weights beyond these sizes. None had scaling. */
interface Earlier {
  readonly without: readonly Part[];
  readonly rows: Readonly<Record<string, number>>;
  readonly columns: Readonly<Record<string, number>>;
}

const NEW_IN_3 = ["alike", "alikeness", "told", "own", "before", "after", "earlier", "clause"];
const VERSION_2: Earlier = {
  without: ["inner-mentions", "wide-reach"],
  rows: {
    pairFeatures: 67,
    memberFeatures: 58,
    ...Object.fromEntries(NEW_IN_3.map((name) => [name, 0])),
  },
  columns: { tags: 39, "tags.bias": 39 },
};
const VERSION_1: Earlier = {
  without: ["written-text", "referents", "far-matches", ...VERSION_2.without],
  rows: { ...VERSION_2.rows, pairFeatures: 61, spelling: 0 },
  columns: { tags: 32, "tags.bias": 32 },
};

/** An array with weights of 0 for the rows and columns that it lacks. */
function padded(
  { shape: [rows, columns], values }: NamedArray,
  shape: readonly number[],
): NamedArray {
  const wider = new Float32Array(shape[0]! * shape[1]!);
  for (const row of range(0, rows!))
    wider.set(values.subarray(row * columns!, (row + 1) * columns!), row * shape[1]!);
  return { shape, values: wider };
}

function row(values: readonly number[]): NamedArray {
  return { shape: [1, values.length], values: Float32Array.from(values) };
}

export function saveLearned(
  folder: string,
  { scaling, rankers, tagger, calibrations }: Learned,
): Promise<void> {
  const groups: Record<string, Iterable<readonly [string, NamedArray]>> = {
    format: [["version", row([VERSION])]],
    scaling: Object.entries(scaling),
    ...Object.fromEntries(rankers.map((arrays, at) => [`ranker${at + 1}`, arrays])),
    tagger: tagger ? [...tagger.arrays, ["threshold", row([tagger.threshold])]] : [],
    calibration: Object.entries(calibrations).map(([name, values]) => [name, row(values)]),
  };
  const tensors = Object.entries(groups).flatMap(([group, arrays]) =>
    Array.from(arrays, ([name, array]) => [`${group}/${name}`, array] as const),
  );
  return writeTensors(join(folder, FILE), new Map(tensors));
}

/** A saved model, with the set-up that it must be run in. */
export async function loadLearned(
  folder: string,
  encoder: Encoder,
  layers: string,
  given: EntityOptions,
): Promise<{ setup: Setup; learned: Learned }> {
  const path = join(folder, FILE);
  const tensors = await readTensors(path);
  const take = (name: string, shape: readonly number[]): NamedArray => {
    const array = tensors.get(name);
    if (array?.shape.join() === shape.join() && array.values.length === shape[0]! * shape[1]!)
      return array;
    throw errorAt(path, undefined, `${name} is not what model.json describes`);
  };
  const single = (name: string): number => take(name, [1, 1]).values[0]!;
  const version = single("format/version");
  if (version > VERSION)
    throw errorAt(path, undefined, "written by a newer prodrop; upgrade to read it");
  const earlier = [VERSION_1, VERSION_2][version - 1];
  const without = uniq([...given.without, ...(earlier?.without ?? [])]);
  const setup = setUp(encoder, layers, { ...given, without });
  const migrated = (prefix: string, name: string, shape: readonly number[]): NamedArray => {
    if (!earlier) return take(`${prefix}/${name}`, shape);
    const stored = [earlier.rows[name] ?? shape[0]!, earlier.columns[name] ?? shape[1]!];
    const array = stored[0]
      ? take(`${prefix}/${name}`, stored)
      : { shape: stored, values: new Float32Array(0) };
    return padded(array, shape);
  };
  const group = (prefix: string, shapes: Record<string, readonly number[]>): Arrays =>
    new Map(Object.entries(shapes).map(([name, shape]) => [name, migrated(prefix, name, shape)]));
  const calibrations = Object.entries(CALIBRATIONS).map(([name, inputs]) => [
    name,
    [...take(`calibration/${name}`, [1, inputs + 1]).values],
  ]);
  const input = [setup.taggerShape.layers, setup.taggerShape.width];
  const learned = {
    scaling: earlier
      ? noScaling(setup.taggerShape)
      : { means: take("scaling/means", input), factors: take("scaling/factors", input) },
    rankers: range(1, setup.options.rankers + 1).map((number) =>
      group(`ranker${number}`, rankerShapes(setup.rankerShape)),
    ),
    tagger: uses(setup.options, "detectors")
      ? {
          arrays: group("tagger", taggerShapes(setup.taggerShape)),
          threshold: single("tagger/threshold"),
        }
      : undefined,
    calibrations: Object.fromEntries(calibrations),
  };
  return { setup, learned };
}
