/** The trained network: scoring, saving and loading. */
import { join } from "node:path";
import type { Document } from "../../document/model.js";
import type { Vectors } from "../../encoder/vectors.js";
import { toWeights, type Weights } from "../../learning/parameters.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { chunks } from "../../support/collections.js";
import { errorAt } from "../../support/errors.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import { type NamedArray, readTensors, writeTensors } from "../../support/safetensors.js";
import { softmax } from "../../support/softmax.js";
import type { Answer, Model, Problem } from "../resolver.js";
import { type Batch, batchOf, type DistanceRange } from "./inputs.js";
import { forward } from "./network.js";
import type { PaperOptions } from "./options.js";
import { scoresByZero } from "./trainer.js";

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
export async function answer(
  { tensorFlow, options }: Setup,
  { weights, distances }: { weights: Weights; distances: DistanceRange },
  problems: readonly Problem[],
  vectors: Vectors,
  work: WorkOptions,
): Promise<Answer[]> {
  const answerable = problems.filter((problem) => problem.candidates.length > 0);
  const advance = startTask("scoring", answerable.length, "zeros", work);
  const scores = new Map<Problem, number[]>();
  try {
    for (const group of chunks(answerable, ZEROS_PER_SCORING_BATCH)) {
      const batch = batchFor(options, group, vectors, distances);
      tensorFlow.tf
        .tidy(() => scoresByZero(forward(tensorFlow, weights, batch, options).scores, batch))
        .forEach((own, index) => scores.set(group[index]!, own));
      await advance(group.length);
    }
  } finally {
    tensorFlow.tf.dispose(weights);
  }
  return problems.map((problem) => ({ scores: scores.get(problem) ?? [] }));
}

/** It keeps plain arrays and makes tensors only while it scores, so there is nothing to leak. */
export function modelOf(
  setup: Setup,
  arrays: Map<string, NamedArray>,
  distances: DistanceRange,
): Model {
  const mix = arrays.get("mix");
  return {
    backend: setup.tensorFlow.backend,
    details: mix ? { layerWeights: softmax([...mix.values]) } : {},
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
