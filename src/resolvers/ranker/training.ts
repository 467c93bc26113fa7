import type { Scalar } from "@tensorflow/tfjs";
import type { Document } from "../../document/model.js";
import { CheckpointFolder } from "../../learning/checkpoints.js";
import { withGradient } from "../../learning/differentiable.js";
import { trainEpochs } from "../../learning/epochs.js";
import { Parameters, type Weights } from "../../learning/parameters.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { memoize } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { sha256, sha256OfValue } from "../../support/hash.js";
import { Random } from "../../support/random.js";
import type { NamedArray } from "../../support/safetensors.js";
import { f1Of } from "../dev-score.js";
import { batchLoss } from "../paper/loss.js";
import type { Example, Model, Resolver, ResolverContext, TrainingData } from "../resolver.js";
import type { Design } from "./design.js";
import { answer, groupsOf, modelOf } from "./model.js";

export type Identity = Pick<Resolver, "name" | "version" | "layers" | "options">;

/** The share of the highest rate at a step counted from 0, as in BERT's own recipe. */
export function rateShare(step: number, steps: number, warmUp: number): number {
  const rising = Math.floor(warmUp * steps);
  return step < rising ? (step + 1) / rising : (steps - step) / (steps - rising);
}

function hashOfData({ train, dev }: TrainingData): string {
  const hashOf = memoize((document: Document) => sha256(JSON.stringify(document)));
  const describe = ({ document, zero, gold }: Example): unknown => [hashOf(document), zero, gold];
  return sha256(JSON.stringify([train.map(describe), dev.map(describe)]));
}

export async function train(
  tensorFlow: TensorFlow,
  { identity, design }: { identity: Identity; design: Design },
  data: TrainingData,
  context: ResolverContext,
): Promise<Model> {
  const { options, checksum } = design;
  // The loss of a zero with no right candidate is 0 whatever the weights.
  const examples = data.train.filter((example) => example.gold.includes(true));
  if (examples.length === 0) throw new InputError("no training zero has a right candidate");
  const documents = [...examples, ...data.dev].map((example) => example.document);
  const scorer = await design.open(documents, context);
  const groups = groupsOf(scorer, examples);
  const steps = options.epochs * Math.ceil(groups.length / options.batchSize);
  const random = new Random(context.seed);
  const parameters = new Parameters(tensorFlow, new Map(design.initialWeights(random)));
  const firstSeed = random.bits();

  const step = (batch: readonly Example[][]): number => {
    const gold = batch.flat().map((example) => example.gold);
    // A generator for each step, so that a resumed run draws the masks of an unbroken one.
    const dropout = { rate: options.dropout, random: new Random(firstSeed + parameters.steps) };
    let loss = 0;
    const objective = (weights: Weights): Scalar => {
      const scores = scorer.scores({ tensorFlow, weights, dropout }, batch);
      const found = batchLoss(scores, gold, options.loss);
      loss = found.loss;
      return withGradient(tensorFlow, scores, found.gradient);
    };
    const share = rateShare(parameters.steps, steps, options.warmUp);
    parameters.descend(
      objective,
      (name) => share * (design.rateOf?.(name) ?? options.learningRate),
    );
    // The epoch loop divides by the number of groups, and the record should give a zero's loss.
    return (loss * groups.length) / examples.length;
  };
  const devF1 = async (): Promise<number> => {
    const [pass, quiet] = [{ tensorFlow, weights: parameters.read() }, { signal: context.signal }];
    return f1Of(data.dev, await answer(design, scorer, pass, data.dev, quiet));
  };

  const key = sha256OfValue([identity, context.seed, checksum, hashOfData(data)]).slice(0, 16);
  const checkpoints = new CheckpointFolder(`${identity.name}-${key}`, parameters, context);
  try {
    const snapshot = (): Map<string, NamedArray> => parameters.snapshot();
    const schedule = { ...context, ...options, random, task: `training ${identity.name}` };
    const learner = { step, devF1, snapshot };
    const { best, ...training } = await trainEpochs(learner, groups, schedule, checkpoints);
    // The checkpoint outlives training, since a run can also be stopped while it scores.
    const dispose = (): void => (context.signal?.aborted ? undefined : checkpoints.remove());
    return { ...modelOf(tensorFlow, design, best), training, dispose };
  } finally {
    parameters.dispose();
  }
}
