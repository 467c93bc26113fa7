/**
 * The resolver of Aloraini and Poesio (2020), "Cross-lingual Zero Pronoun Resolution", section 3.
 *
 * A zero is its neighbouring words' vectors in one layer of frozen BERT; a candidate is the mean of
 * its own, with two positional features. A dense network scores each pair, a softmax runs over the
 * zero's candidates, and the best one is the answer.
 */
import { join } from "node:path";
import type { Document } from "../../document/model.js";
import { layersOf } from "../../encoder/layers.js";
import type { Vectors } from "../../encoder/vectors.js";
import { trainEpochs } from "../../learning/epochs.js";
import { loadTensorFlow, type TensorFlow } from "../../learning/tensorflow.js";
import { scoresOf } from "../../metrics/resolution.js";
import { chunks } from "../../support/collections.js";
import { errorAt, InputError } from "../../support/errors.js";
import type { JsonObject } from "../../support/hash.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import { Random } from "../../support/random.js";
import { type NamedArray, readTensors, writeTensors } from "../../support/safetensors.js";
import { softmax } from "../../support/softmax.js";
import { chosenIndex } from "../choice.js";
import { openVectors } from "../embeddings.js";
import { settleOptions } from "../options.js";
import type { Answer, Example, Model, Problem, Resolver } from "../resolver.js";
import type { ResolverContext, TrainingData } from "../resolver.js";
import { batchOf, distanceRange, type DistanceRange } from "./inputs.js";
import { forward, initialWeights, type Weights } from "./network.js";
import { OPEN_IN_PAPER, PAPER_SYSTEMS, type PaperOptions, paperOptionsSchema } from "./options.js";
import type { PaperSystem } from "./options.js";
import { scoresByZero, toMatrix, Trainer } from "./trainer.js";

/** The third-to-last layer, which the paper found best (section 4.3.3). */
const DEFAULT_LAYER = "10";
const ZEROS_PER_SCORING_BATCH = 32;
const WEIGHTS_FILE = "weights.safetensors";
const DISTANCES = "distanceRange";

/** What training and a trained model share. */
interface Setup {
  readonly name: string;
  readonly tensorFlow: TensorFlow;
  readonly options: PaperOptions;
  vectorsOf(documents: Iterable<Document>, work: WorkOptions): Promise<Vectors>;
}

async function answer(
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
      const batch = batchOf(group, vectors, options.positional ? distances : undefined);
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
function modelOf(setup: Setup, arrays: Map<string, NamedArray>, distances: DistanceRange): Model {
  const mix = arrays.get("mix");
  return {
    backend: setup.tensorFlow.backend,
    details: mix ? { layerWeights: softmax([...mix.values]) } : {},
    async resolve(problems, work) {
      const documents = problems.map((problem) => problem.document);
      const vectors = await setup.vectorsOf(documents, work);
      const matrices = [...arrays].map(([name, array]) => [
        name,
        toMatrix(setup.tensorFlow, array),
      ]);
      const weights: Weights = Object.fromEntries(matrices);
      return answer(setup, { weights, distances }, problems, vectors, work);
    },
    save(folder) {
      const range = { shape: [2], values: Float32Array.from(distances) };
      return writeTensors(join(folder, WEIGHTS_FILE), new Map([...arrays, [DISTANCES, range]]));
    },
  };
}

function f1Of(examples: readonly Example[], answers: readonly Answer[]): number {
  const chosen = examples.map((example, index) => chosenIndex(example, answers[index]!));
  return scoresOf({
    hits: chosen.filter((choice, index) => choice !== null && examples[index]!.gold[choice]).length,
    key: examples.length,
    response: chosen.filter((choice) => choice !== null).length,
  }).f1;
}

async function train(setup: Setup, data: TrainingData, context: ResolverContext): Promise<Model> {
  const { name, tensorFlow, options } = setup;
  // The loss of a zero with no right candidate is 0 whatever the weights.
  const examples = data.train.filter((example) => example.gold.includes(true));
  if (examples.length === 0) throw new InputError("no training zero has a right candidate");
  const documents = [...examples, ...data.dev].map((example) => example.document);
  const vectors = await setup.vectorsOf(documents, context);
  const distances = distanceRange(data.train);
  const random = new Random(context.seed);
  const shape = { width: vectors.width, layers: vectors.layers.length, units: options.units };
  const trainer = new Trainer(tensorFlow, initialWeights(shape, random), options, random);
  try {
    const learner = {
      step: (batch: readonly Example[]): number =>
        trainer.step(
          batchOf(batch, vectors, options.positional ? distances : undefined),
          batch.map((example) => example.gold),
        ),
      devF1: async (): Promise<number> => {
        const [state, quiet] = [
          { weights: trainer.weights(), distances },
          { signal: context.signal },
        ];
        return f1Of(data.dev, await answer(setup, state, data.dev, vectors, quiet));
      },
      snapshot: (): Map<string, NamedArray> => trainer.snapshot(),
    };
    const schedule = { ...context, ...options, random, task: `training ${name}` };
    const { best, ...training } = await trainEpochs(learner, examples, schedule);
    return { ...modelOf(setup, best, distances), training };
  } finally {
    trainer.dispose();
  }
}

async function load(setup: Setup, folder: string): Promise<Model> {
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

export function paperResolver(
  system: PaperSystem,
  given: JsonObject,
  layers = DEFAULT_LAYER,
): Resolver {
  const { options, changed } = settleOptions(
    system,
    paperOptionsSchema,
    PAPER_SYSTEMS[system],
    given,
  );
  if (system === "paper" && changed.some((option) => !OPEN_IN_PAPER.includes(option))) {
    return paperResolver("paper-tuned", options, layers);
  }
  const vectorsIn =
    ({ encoder }: ResolverContext): Setup["vectorsOf"] =>
    (documents, work) =>
      openVectors({ ...encoder!, precision: options.precision }, documents, {
        ...work,
        layers: layersOf(layers, encoder!.config.num_hidden_layers),
        marker: options.marker,
      });
  const setUp = async (context: ResolverContext): Promise<Setup> => ({
    name: system,
    tensorFlow: await loadTensorFlow(context),
    options,
    vectorsOf: vectorsIn(context),
  });
  return {
    name: system,
    version: "1",
    setting: "gold-azp",
    scoreKind: "logit",
    learns: true,
    layers,
    options,
    changed,
    prepare: async (documents, context) => void (await vectorsIn(context)(documents, context)),
    train: async (data, context) => train(await setUp(context), data, context),
    load: async (folder, context) => load(await setUp(context), folder),
  };
}
