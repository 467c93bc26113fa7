/** Trains, saves and runs any network that gives each candidate of a zero one score. */
import { join } from "node:path";
import type { Scalar } from "@tensorflow/tfjs";
import { chunk, sum } from "es-toolkit";
import { z } from "zod";
import type { Document } from "../../document/model.js";
import { CheckpointFolder } from "../../neural/checkpoints.js";
import { type Pass, withGradient } from "../../neural/differentiable.js";
import type { NamedEntry } from "../../neural/initialisers.js";
import type { Matrix } from "../../neural/kernels.js";
import { type NamedArray, readTensors, writeTensors } from "../../neural/safetensors.js";
import { logSoftmax, mixDetails, softmax } from "../../neural/softmax.js";
import { loadTensorFlow, type TensorFlow } from "../../neural/tensorflow.js";
import { Parameters, toWeights, trainEpochs, type Weights } from "../../neural/training.js";
import { groupBy, memoize } from "../../support/collections.js";
import { errorAt, InputError } from "../../support/errors.js";
import { type JsonObject, sha256, sha256OfValue } from "../../support/hash.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import { Random } from "../../support/random.js";
import {
  type Answer,
  type Example,
  f1Of,
  type Model,
  type Problem,
  type Resolver,
  type ResolverContext,
  type TrainingData,
} from "../resolver.js";
import { type PaperOptions, paperOptionsSchema } from "./options.js";

/** [pairs, 1] as one list for each zero, given how many candidates each has. */
function scoresByZero(scores: Matrix, sizes: readonly number[]): number[][] {
  const flat = Array.from(scores.dataSync());
  return sizes.map((size) => flat.splice(0, size));
}

/** One zero's cross-entropy (section 3.5), and its derivative by each candidate's score. */
export function zeroLoss(
  scores: readonly number[],
  gold: readonly boolean[],
  kind: PaperOptions["loss"],
): { loss: number; gradient: number[] } {
  if (kind === "pair") {
    // A softmax over two classes depends only on their difference, which the one score stands for.
    const classes = scores.map((score) => logSoftmax([0, score]));
    return {
      loss: -sum(classes.map((logs, index) => logs[Number(gold[index])]!)),
      gradient: classes.map((logs, index) => Math.exp(logs[1]!) - Number(gold[index])),
    };
  }
  const logs = logSoftmax(scores);
  if (kind === "each") {
    const right = logs.filter((_, index) => gold[index]);
    const gradient = logs.map((log, index) => right.length * Math.exp(log) - Number(gold[index]));
    return { loss: -sum(right), gradient };
  }
  const amongRight = softmax(scores.map((score, index) => (gold[index] ? score : -Infinity)));
  // Any right candidate's P, over its share among the right ones, is their sum; the best is safest.
  const best = amongRight.indexOf(Math.max(...amongRight));
  return {
    loss: Math.log(amongRight[best]!) - logs[best]!,
    gradient: logs.map((log, index) => Math.exp(log) - amongRight[index]!),
  };
}

/** A batch's summed loss, and the gradient of its mean by `scores`, which are [pairs, 1]. */
function batchLoss(
  scores: Matrix,
  gold: readonly (readonly boolean[])[],
  kind: PaperOptions["loss"],
): { loss: number; gradient: Float32Array } {
  const sizes = gold.map(({ length }) => length);
  const losses = scoresByZero(scores, sizes).map((own, zero) => zeroLoss(own, gold[zero]!, kind));
  const gradient = losses.flatMap((each) => each.gradient.map((value) => value / gold.length));
  return { loss: sum(losses.map((each) => each.loss)), gradient: Float32Array.from(gradient) };
}

export const rankerOptionsSchema = paperOptionsSchema
  .pick({ epochs: true, learningRate: true, dropout: true, loss: true, batchSize: true })
  .extend({
    /** The share of the steps over which the rate rises. It then falls to 0 in a straight line. */
    warmUp: z.number().min(0).max(0.99),
  });

/** A network that is trained by hand has no `warmUp`: its rate stays as it is. */
type RankerOptions = Omit<z.infer<typeof rankerOptionsSchema>, "warmUp"> & { warmUp?: number };

type Arrays = ReadonlyMap<string, NamedArray>;
type Groups = readonly (readonly Problem[])[];

/** Scores, with a way back to the weights' gradients that is written by hand. */
export interface Differentiated {
  readonly scores: Matrix;
  backward(scoreGradient: Matrix): Weights;
}

/** A network with its inputs for some documents at hand. `constants` are the design's. */
export interface Scorer {
  /** Problems of one group share work and stay together. `batchSize` counts groups. */
  groupOf(problem: Problem): unknown;
  /** [pairs, 1]: the candidates of the groups' problems, in order. Each problem has some. */
  scores(pass: Pass, groups: Groups, constants: Arrays): Matrix;
  /** Trains in place of `scores`, which TensorFlow would differentiate. */
  byHand?(pass: Pass, groups: Groups, constants: Arrays): Differentiated;
}

export interface Design {
  readonly options: RankerOptions;
  /** The checksum of the pretrained model that it reads. */
  readonly checksum: string;
  /** For the run record. `size` is a short phrase for tables. */
  readonly details?: JsonObject & { readonly size: string };
  /** Groups in a batch that is only scored. `batchSize` by default. */
  readonly scoringBatch?: number;
  initialWeights(random: Random): NamedEntry[];
  /** Measured on the training examples, and saved with the weights, but not trained. */
  readonly constants?: Readonly<Record<string, (train: readonly Example[]) => readonly number[]>>;
  /** A weight's highest learning rate, where that is not `learningRate`. */
  rateOf?(name: string): number;
  open(documents: readonly Document[], work: WorkOptions): Promise<Scorer>;
}

export const WEIGHTS_FILE = "weights.safetensors";

export function groupsOf<T extends Problem>(scorer: Scorer, problems: readonly T[]): T[][] {
  return [...groupBy(problems, (problem) => scorer.groupOf(problem)).values()];
}

interface Network {
  readonly tensorFlow: TensorFlow;
  readonly design: Design;
  readonly constants: Arrays;
}

/** Scores problems with these weights, and then disposes of the weights. */
async function answer(
  { tensorFlow, design, constants, scorer }: Network & { readonly scorer: Scorer },
  weights: Weights,
  problems: readonly Problem[],
  work: WorkOptions,
): Promise<Answer[]> {
  const answerable = problems.filter((problem) => problem.candidates.length > 0);
  const size = design.scoringBatch ?? design.options.batchSize;
  const found = new Map<Problem, number[]>();
  try {
    const advance = startTask("scoring", answerable.length, "zeros", work);
    for (const groups of chunk(groupsOf(scorer, answerable), size)) {
      const batch = groups.flat();
      const sizes = batch.map(({ candidates }) => candidates.length);
      tensorFlow.tf
        .tidy(() => scoresByZero(scorer.scores({ tensorFlow, weights }, groups, constants), sizes))
        .forEach((own, index) => found.set(batch[index]!, own));
      await advance(batch.length);
    }
  } finally {
    tensorFlow.tf.dispose(weights);
  }
  return problems.map((problem) => ({ scores: found.get(problem) ?? [] }));
}

/** It keeps plain arrays and makes tensors only while it scores, so there is nothing to leak. */
function modelOf(network: Network, arrays: Arrays): Model {
  const { tensorFlow, design, constants } = network;
  return {
    backend: tensorFlow.backend,
    details: { ...design.details, ...mixDetails(arrays) },
    async resolve(problems, work) {
      const documents = problems.map((problem) => problem.document);
      const scorer = await design.open(documents, work);
      return answer({ ...network, scorer }, toWeights(tensorFlow, arrays), problems, work);
    },
    save: (folder) => writeTensors(join(folder, WEIGHTS_FILE), new Map([...arrays, ...constants])),
  };
}

async function load(tensorFlow: TensorFlow, design: Design, folder: string): Promise<Model> {
  const path = join(folder, WEIGHTS_FILE);
  const saved = await readTensors(path);
  const take = (name: string, shape?: readonly number[]): NamedEntry => {
    const array = saved.get(name);
    if (array && (shape ?? array.shape).join() === array.shape.join()) return [name, array];
    throw errorAt(path, undefined, "these are not the weights that model.json describes");
  };
  const arrays = design.initialWeights(new Random(0)).map(([name, { shape }]) => take(name, shape));
  const constants = new Map(Object.keys(design.constants ?? {}).map((name) => take(name)));
  return modelOf({ tensorFlow, design, constants }, new Map(arrays));
}

type Identity = Pick<Resolver, "name" | "version" | "layers" | "options">;

/** The share of the highest rate at a step counted from 0, as in BERT's own recipe. */
export function rateShare(step: number, steps: number, warmUp: number): number {
  const rising = Math.floor(warmUp * steps);
  return step < rising ? (step + 1) / rising : (steps - step) / (steps - rising);
}

const hashOf = memoize((document: Document) => sha256(JSON.stringify(document)));

function hashOfData({ train, dev }: TrainingData): string {
  const describe = ({ document, zero, gold }: Example): unknown => [hashOf(document), zero, gold];
  return sha256(JSON.stringify([train.map(describe), dev.map(describe)]));
}

/** One Adam step on a batch's mean loss. Returns the summed loss. */
export function stepByHand(
  { tf }: TensorFlow,
  parameters: Parameters,
  forward: (weights: Weights) => Differentiated,
  gold: readonly (readonly boolean[])[],
  options: Pick<RankerOptions, "loss" | "learningRate">,
): number {
  let loss = 0;
  const gradients = tf.tidy(() => {
    const { scores, backward } = forward(parameters.read());
    const found = batchLoss(scores, gold, options.loss);
    loss = found.loss;
    return backward(tf.tensor2d(found.gradient, scores.shape));
  });
  parameters.update(gradients, options.learningRate);
  return loss;
}

async function train(
  tensorFlow: TensorFlow,
  { identity, design }: { identity: Identity; design: Design },
  data: TrainingData,
  context: ResolverContext,
): Promise<Model> {
  const { options, checksum } = design;
  const solvable = data.train.filter(({ gold }) => gold.includes(true));
  if (solvable.length === 0) throw new InputError("no training zero has a right candidate");
  // Under a softmax, the loss of a zero with no right candidate is 0 whatever the weights.
  const examples =
    options.loss === "pair" ? data.train.filter(({ gold }) => gold.length > 0) : solvable;
  const documents = [...examples, ...data.dev].map((example) => example.document);
  const scorer = await design.open(documents, context);
  const constants = new Map(
    Object.entries(design.constants ?? {}).map(([name, measure]): NamedEntry => {
      const values = Float32Array.from(measure(data.train));
      return [name, { shape: [values.length], values }];
    }),
  );
  const network = { tensorFlow, design, constants, scorer };
  const groups = groupsOf(scorer, examples);
  const steps = options.epochs * Math.ceil(groups.length / options.batchSize);
  const random = new Random(context.seed);
  const parameters = new Parameters(tensorFlow, new Map(design.initialWeights(random)));
  // Recorded runs fix where dropout draws: by hand, from `random`; else from a generator a step.
  const firstSeed = scorer.byHand ? 0 : random.bits();

  const step = (batch: readonly Example[][]): number => {
    const gold = batch.flat().map((example) => example.gold);
    const masks = scorer.byHand ? random : new Random(firstSeed + parameters.steps);
    const dropout = { rate: options.dropout, random: masks };
    if (scorer.byHand) {
      const forward = (weights: Weights): Differentiated =>
        scorer.byHand!({ tensorFlow, weights, dropout }, batch, constants);
      return stepByHand(tensorFlow, parameters, forward, gold, options);
    }
    let loss = 0;
    const objective = (weights: Weights): Scalar => {
      const scores = scorer.scores({ tensorFlow, weights, dropout }, batch, constants);
      const found = batchLoss(scores, gold, options.loss);
      loss = found.loss;
      return withGradient(tensorFlow, scores, found.gradient);
    };
    const share = rateShare(parameters.steps, steps, options.warmUp ?? 0);
    parameters.descend(
      objective,
      (name) => share * (design.rateOf?.(name) ?? options.learningRate),
    );
    // The epoch loop divides by the number of groups, and the record should give a zero's loss.
    return (loss * groups.length) / examples.length;
  };
  const devF1 = async (): Promise<number> =>
    f1Of(data.dev, await answer(network, parameters.read(), data.dev, { signal: context.signal }));

  const { seed, code = null } = context;
  const key = sha256OfValue([identity, seed, code, checksum, hashOfData(data)]).slice(0, 16);
  const checkpoints = new CheckpointFolder(`${identity.name}-${key}`, parameters, context);
  try {
    const snapshot = (): Map<string, NamedArray> => parameters.snapshot();
    const schedule = { ...context, ...options, random, task: `training ${identity.name}` };
    const learner = { step, devF1, snapshot };
    const { best, ...training } = await trainEpochs(learner, groups, schedule, checkpoints);
    // The checkpoint outlives training, since a run can also be stopped while it scores.
    const dispose = (): void => (context.signal?.aborted ? undefined : checkpoints.remove());
    return { ...modelOf(network, best), training, dispose };
  } finally {
    parameters.dispose();
  }
}

/** A resolver that trains a design's network with a softmax over each zero's candidates. */
export function ranker(
  { changed, ...identity }: Identity & Pick<Resolver, "changed">,
  designIn: (context: ResolverContext) => Promise<Design>,
): Resolver {
  return {
    ...identity,
    changed,
    setting: "gold-azp",
    scoreKind: "logit",
    learns: true,
    async prepare(documents, context) {
      await (await designIn(context)).open(documents, context);
    },
    async train(data, context) {
      const design = await designIn(context);
      return train(await loadTensorFlow(context), { identity, design }, data, context);
    },
    async load(folder, context) {
      return load(await loadTensorFlow(context), await designIn(context), folder);
    },
  };
}
