/** A trained ranker: scoring, saving and loading. */
import { join } from "node:path";
import type { Pass } from "../../learning/network-parts.js";
import { toWeights } from "../../learning/parameters.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { chunks, groupBy } from "../../support/collections.js";
import { errorAt } from "../../support/errors.js";
import type { WorkOptions } from "../../support/progress.js";
import { Random } from "../../support/random.js";
import { type NamedArray, readTensors, writeTensors } from "../../support/safetensors.js";
import { answerInBatches, type Batching } from "../batches.js";
import { mixDetails } from "../mix-details.js";
import type { Answer, Model, Problem } from "../resolver.js";
import type { Design, Scorer } from "./design.js";

const WEIGHTS_FILE = "weights.safetensors";

export function groupsOf<T extends Problem>(scorer: Scorer, problems: readonly T[]): T[][] {
  return [...groupBy(problems, (problem) => scorer.groupOf(problem)).values()];
}

/** Scores problems with the pass's weights, and then disposes of the weights. */
export function answer(
  { options }: Design,
  scorer: Scorer,
  pass: Pass,
  problems: readonly Problem[],
  work: WorkOptions,
): Promise<Answer[]> {
  const batching: Batching = {
    batchesOf: (all) => chunks(groupsOf(scorer, all), options.batchSize).map((it) => it.flat()),
    scores: (batch) => scorer.scores(pass, groupsOf(scorer, batch)),
  };
  return answerInBatches(pass, problems, batching, work);
}

export function modelOf(
  tensorFlow: TensorFlow,
  design: Design,
  arrays: ReadonlyMap<string, NamedArray>,
): Model {
  return {
    backend: tensorFlow.backend,
    details: { ...design.details, ...mixDetails(arrays) },
    async resolve(problems, work) {
      const documents = problems.map((problem) => problem.document);
      const scorer = await design.open(documents, work);
      const pass = { tensorFlow, weights: toWeights(tensorFlow, arrays) };
      return answer(design, scorer, pass, problems, work);
    },
    save: (folder) => writeTensors(join(folder, WEIGHTS_FILE), arrays),
  };
}

export async function load(tensorFlow: TensorFlow, design: Design, folder: string): Promise<Model> {
  const path = join(folder, WEIGHTS_FILE);
  const arrays = await readTensors(path);
  const fits = design
    .initialWeights(new Random(0))
    .every(([name, { shape }]) => arrays.get(name)?.shape.join() === shape.join());
  if (!fits) throw errorAt(path, undefined, "these are not the weights that model.json describes");
  return modelOf(tensorFlow, design, arrays);
}
