/** All that `entity` learns, and the one file that holds it. */
import { join } from "node:path";
import { taggerShapes } from "../../detectors/learned/network.js";
import type { Arrays } from "../../learning/ops.js";
import { range } from "../../support/collections.js";
import { errorAt } from "../../support/errors.js";
import { type NamedArray, readTensors, writeTensors } from "../../support/safetensors.js";
import { CALIBRATIONS, type Calibrations } from "./answers.js";
import { rankerShapes } from "./network.js";
import { uses } from "./options.js";
import type { Setup } from "./setup.js";

export interface Learned {
  readonly rankers: readonly Arrays[];
  /** Absent without detectors. */
  readonly tagger?: { readonly arrays: Arrays; readonly threshold: number };
  readonly calibrations: Calibrations;
}

const FILE = "entity.safetensors";
/** It covers the networks, the features and the tags, on whose order the weights depend. */
const VERSION = 1;

function row(values: readonly number[]): NamedArray {
  return { shape: [1, values.length], values: Float32Array.from(values) };
}

export function saveLearned(
  folder: string,
  { rankers, tagger, calibrations }: Learned,
): Promise<void> {
  const groups: Record<string, Iterable<readonly [string, NamedArray]>> = {
    format: [["version", row([VERSION])]],
    ...Object.fromEntries(rankers.map((arrays, at) => [`ranker${at + 1}`, arrays])),
    tagger: tagger ? [...tagger.arrays, ["threshold", row([tagger.threshold])]] : [],
    calibration: Object.entries(calibrations).map(([name, values]) => [name, row(values)]),
  };
  const tensors = Object.entries(groups).flatMap(([group, arrays]) =>
    Array.from(arrays, ([name, array]) => [`${group}/${name}`, array] as const),
  );
  return writeTensors(join(folder, FILE), new Map(tensors));
}

export async function loadLearned(folder: string, setup: Setup): Promise<Learned> {
  const path = join(folder, FILE);
  const tensors = await readTensors(path);
  const take = (name: string, shape: readonly number[]): NamedArray => {
    const array = tensors.get(name);
    if (array?.shape.join() === shape.join() && array.values.length === shape[0]! * shape[1]!)
      return array;
    throw errorAt(path, undefined, `${name} is not what model.json describes`);
  };
  const group = (prefix: string, shapes: Record<string, readonly number[]>): Arrays =>
    new Map(
      Object.entries(shapes).map(([name, shape]) => [name, take(`${prefix}/${name}`, shape)]),
    );
  const single = (name: string): number => take(name, [1, 1]).values[0]!;
  if (single("format/version") !== VERSION) {
    throw errorAt(path, undefined, "written by a newer prodrop; upgrade to read it");
  }
  const calibrations = Object.entries(CALIBRATIONS).map(([name, inputs]) => [
    name,
    [...take(`calibration/${name}`, [1, inputs + 1]).values],
  ]);
  return {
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
}
