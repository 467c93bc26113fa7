/** The trained network: scoring, saving and loading. */
import { join } from "node:path";
import type { Document } from "../../document/model.js";
import type { Vectors } from "../../encoder/vectors.js";
import { toWeights, type Weights } from "../../learning/parameters.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { chunks } from "../../support/collections.js";
import { errorAt } from "../../support/errors.js";
import type { WorkOptions } from "../../support/progress.js";
import { type NamedArray, readTensors, writeTensors } from "../../support/safetensors.js";
import { answerInBatches, type Batching } from "../batches.js";
import { mixDetails } from "../mix-details.js";
import type { Answer, Model, Problem } from "../resolver.js";
import { type Batch, batchOf, type DistanceRange } from "./inputs.js";
import { forward } from "./network.js";
import type { PaperOptions } from "./options.js";

const ZEROS_PER_SCORING_BATCH = 32;
const WEIGHTS_FILE = "weights.safetensors";
const DISTANCES = "distanceRange";

/** What training and a trained model share. */
export interface Setup {
  readonly name: string;
  readonly tensorFlow: TensorFlow;
  readonly options: PaperOptions;
  vectorsOf(documents: Iterable<Document>, work: WorkOptions): Promise<Vectors>;
}

/** A batch with the inputs that the options ask for. */
export function batchFor(
  { positional, role }: PaperOptions,
  problems: readonly Problem[],
  vectors: Vectors,
  distances: DistanceRange,
): Batch {
  return batchOf(problems, vectors, positional ? distances : undefined, role === true);
}

/** Scores problems with these weights, and then disposes of the weights. */
export function answer(
  { tensorFlow, options }: Setup,
  { weights, distances }: { weights: Weights; distances: DistanceRange },
  problems: readonly Problem[],
  vectors: Vectors,
  work: WorkOptions,
): Promise<Answer[]> {
  const batching: Batching = {
    batchesOf: (all) => chunks(all, ZEROS_PER_SCORING_BATCH),
    scores: (batch) =>
      forward(tensorFlow, weights, batchFor(options, batch, vectors, distances), options).scores,
  };
  return answerInBatches({ tensorFlow, weights }, problems, batching, work);
}

/** It keeps plain arrays and makes tensors only while it scores, so there is nothing to leak. */
export function modelOf(
  setup: Setup,
  arrays: Map<string, NamedArray>,
  distances: DistanceRange,
): Model {
  return {
    backend: setup.tensorFlow.backend,
    details: mixDetails(arrays),
    async resolve(problems, work) {
      const documents = problems.map((problem) => problem.document);
      const vectors = await setup.vectorsOf(documents, work);
      const weights = toWeights(setup.tensorFlow, arrays);
      return answer(setup, { weights, distances }, problems, vectors, work);
    },
    save(folder) {
      const range = { shape: [2], values: Float32Array.from(distances) };
      return writeTensors(join(folder, WEIGHTS_FILE), new Map([...arrays, [DISTANCES, range]]));
    },
  };
}

export async function load(setup: Setup, folder: string): Promise<Model> {
  const path = join(folder, WEIGHTS_FILE);
  const arrays = await readTensors(path);
  const [shortest, longest] = arrays.get(DISTANCES)?.values ?? [];
  const sizes = setup.options.units.map((_, index) => arrays.get(`W${index + 1}`)?.shape[1]);
  if (longest === undefined || sizes.join() !== setup.options.units.join()) {
    throw errorAt(path, undefined, "these are not the weights that model.json describes");
  }
  arrays.delete(DISTANCES);
  return modelOf(setup, arrays, [shortest!, longest]);
}
