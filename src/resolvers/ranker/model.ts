/** A trained ranker: scoring, saving and loading. */
import { join } from "node:path";
import type { Matrix } from "../../learning/kernels.js";
import type { Pass } from "../../learning/network-parts.js";
import { toWeights } from "../../learning/parameters.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { chunks, groupBy } from "../../support/collections.js";
import { errorAt } from "../../support/errors.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import { Random } from "../../support/random.js";
import { type NamedArray, readTensors, writeTensors } from "../../support/safetensors.js";
import { softmax } from "../../support/softmax.js";
import type { Answer, Model, Problem } from "../resolver.js";
import type { Design, Scorer } from "./design.js";

const WEIGHTS_FILE = "weights.safetensors";

export function groupsOf<T extends Problem>(scorer: Scorer, problems: readonly T[]): T[][] {
  return [...groupBy(problems, (problem) => scorer.groupOf(problem)).values()];
}

export function scoresByProblem(scores: Matrix, problems: readonly Problem[]): number[][] {
  const flat = Array.from(scores.dataSync());
  return problems.map(({ candidates }) => flat.splice(0, candidates.length));
}

/** Scores problems with the pass's weights, and then disposes of the weights. */
export async function answer(
  { options }: Design,
  scorer: Scorer,
  pass: Pass,
  problems: readonly Problem[],
  work: WorkOptions,
): Promise<Answer[]> {
  const { tf } = pass.tensorFlow;
  const answerable = problems.filter((problem) => problem.candidates.length > 0);
  const scores = new Map<Problem, number[]>();
  try {
    const advance = startTask("scoring", answerable.length, "zeros", work);
    for (const groups of chunks(groupsOf(scorer, answerable), options.batchSize)) {
      const batch = groups.flat();
      tf.tidy(() => scoresByProblem(scorer.scores(pass, groups), batch)).forEach((own, index) =>
        scores.set(batch[index]!, own),
      );
      await advance(batch.length);
    }
  } finally {
    tf.dispose(pass.weights);
  }
  return problems.map((problem) => ({ scores: scores.get(problem) ?? [] }));
}

export function modelOf(
  tensorFlow: TensorFlow,
  design: Design,
  arrays: ReadonlyMap<string, NamedArray>,
): Model {
  const mix = arrays.get("mix");
  return {
    backend: tensorFlow.backend,
    details: { ...design.details, ...(mix && { layerWeights: softmax([...mix.values]) }) },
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
