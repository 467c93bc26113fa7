import { trainEpochs } from "../../learning/epochs.js";
import { InputError } from "../../support/errors.js";
import { Random } from "../../support/random.js";
import type { NamedArray } from "../../support/safetensors.js";
import { f1Of } from "../dev-score.js";
import type { Example, Model, ResolverContext, TrainingData } from "../resolver.js";
import { distanceRange } from "./inputs.js";
import { answer, batchFor, modelOf, type Setup } from "./model.js";
import { initialWeights } from "./network.js";
import { Trainer } from "./trainer.js";

export async function train(
  setup: Setup,
  data: TrainingData,
  context: ResolverContext,
): Promise<Model> {
  const { name, tensorFlow, options } = setup;
  const solvable = data.train.filter(({ gold }) => gold.includes(true));
  if (solvable.length === 0) throw new InputError("no training zero has a right candidate");
  // Under a softmax, the loss of a zero with no right candidate is 0 whatever the weights.
  const examples =
    options.loss === "pair" ? data.train.filter(({ gold }) => gold.length > 0) : solvable;
  const documents = [...examples, ...data.dev].map((example) => example.document);
  const vectors = await setup.vectorsOf(documents, context);
  const distances = distanceRange(data.train);
  const random = new Random(context.seed);
  const shape = { width: vectors.width, layers: vectors.layers.length };
  const trainer = new Trainer(tensorFlow, initialWeights(shape, options, random), options, random);
  try {
    const learner = {
      step: (batch: readonly Example[]): number =>
        trainer.step(
          batchFor(options, batch, vectors, distances),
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
