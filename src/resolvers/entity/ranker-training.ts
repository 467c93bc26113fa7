/** Trains the ranker on documents' zeros, and on a sample of their overt mentions. */
import { isFullyMarked } from "../../detectors/learned/targets.js";
import type { Reading } from "../../document/reading.js";
import type { WordVectors } from "../../encoder/word-vectors.js";
import { choiceLoss } from "../../learning/choice-loss.js";
import { trainEpochs } from "../../learning/epochs.js";
import { type Arrays, initialArrays, layersFeed } from "../../learning/ops.js";
import { NetworkTrainer } from "../../learning/ops-training.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import type { RunRecord } from "../../records/record.js";
import type { WorkOptions } from "../../support/progress.js";
import type { Random } from "../../support/random.js";
import { filledSlotsOf } from "./filled-slots.js";
import { isRightLink, labelsOf } from "./labels.js";
import { type Member, membersOf } from "./members.js";
import { bothStages, pairFeeds, type RankerShape, rankerShapes, wordsOf } from "./network.js";
import { type EntityOptions, uses } from "./options.js";
import { type Pair, pairsOf } from "./pairs.js";

export interface RankerTraining extends WorkOptions {
  readonly tensorFlow: TensorFlow;
  readonly vectors: WordVectors;
  readonly shape: RankerShape;
  readonly options: EntityOptions;
  readonly random: Random;
  devF1(arrays: Arrays): Promise<number>;
}

/** One document: as its corpus gives it, and as the detectors read it. A step takes one of them. */
export interface Views {
  readonly given: Reading;
  readonly detected?: Reading;
}

interface Question {
  readonly pairs: readonly Pair[];
  readonly right: readonly boolean[];
  readonly weight: number;
}

/** Overt anaphors teach the chains, and what kind of phrase is referred to. Zeros matter more. */
const OVERT = { perZero: 1.5, weight: 0.5 };

const SLOTS = { perZero: 3, candidates: 16, weight: 0.5 };

function anaphorsOf(
  reading: Reading,
  isWhole: boolean,
  { options, random }: RankerTraining,
): Member[] {
  const members = membersOf(reading);
  const zeros = members.filter(({ zero }) => zero);
  const labels = labelsOf(reading);
  const answerable = uses(options, "no-antecedent") ? zeros : zeros.filter(labels.isAnaphoric);
  if (!isWhole || !uses(options, "chains")) return answerable;
  // A pronoun without a label is more often overlooked than without an antecedent.
  const pronouns = members.filter((it) => it.kind === "pronoun" && labels.isAnaphoric(it));
  const others = members.filter(({ kind }) => kind !== "pronoun" && kind !== "zero");
  const count = Math.ceil(OVERT.perZero * (zeros.length + 1));
  return [...answerable, ...pronouns, ...random.shuffled(others).slice(0, count)];
}

function questionsOf(reading: Reading, isWhole: boolean, training: RankerTraining): Question[] {
  const { options, random } = training;
  const labels = labelsOf(reading);
  const linked = anaphorsOf(reading, isWhole, training).map((anaphor) => {
    const pairs = pairsOf(reading, anaphor, options);
    const right = pairs.map(({ antecedent }) => isRightLink(labels, anaphor, antecedent));
    return { pairs, right, weight: anaphor.zero ? 1 : OVERT.weight };
  });
  const slots = uses(options, "filled-slots") ? filledSlotsOf(reading) : [];
  const count = SLOTS.perZero * reading.document.zeros.length;
  const filled = random
    .shuffled(slots)
    .slice(0, count)
    .map(({ slot, argument }) => {
      const pairs = pairsOf(reading, slot, options)
        .filter(({ antecedent }) => antecedent.phrase)
        .slice(0, SLOTS.candidates)
        .map((pair) => ({ ...pair, isBare: true }));
      const right = pairs.map(
        ({ antecedent: it }) => it === argument || labels.corefer(argument, it),
      );
      return { pairs, right, weight: SLOTS.weight };
    });
  return [...linked, ...filled].filter(({ right }) => right.includes(true));
}

function step(
  trainer: NetworkTrainer<"scores">,
  batch: readonly Views[],
  training: RankerTraining,
): number {
  const { vectors, shape, options, random } = training;
  const questions: Question[] = [];
  const rowsOf = new Map<Member, number[]>();
  let rowCount = 0;
  const selections = batch.map(({ given, detected }) => {
    const reading = detected && random.next() < 0.5 ? detected : given;
    const own = questionsOf(reading, isFullyMarked(given.document), training);
    questions.push(...own);
    const rows = new Map<number, number>();
    const rowOf = (word: number): number => rows.get(word) ?? rows.set(word, rowCount++).get(word)!;
    const place = (member: Member): unknown =>
      rowsOf.has(member) || rowsOf.set(member, wordsOf(member, reading.text, options).map(rowOf));
    for (const { pairs } of own) {
      place(pairs[0]!.anaphor);
      for (const { antecedent } of pairs) place(antecedent);
    }
    return { text: reading.text, words: [...rows.keys()] };
  });
  if (questions.length === 0) return 0;

  const feeds = {
    ...layersFeed(vectors.read(selections), shape),
    ...pairFeeds(
      questions.flatMap(({ pairs }) => pairs),
      (member) => rowsOf.get(member)!,
      options,
    ),
  };
  let [loss, offset] = [0, 0];
  trainer.step(feeds, {
    scores(scores) {
      const gradient = new Float32Array(scores.length);
      for (const { right, weight } of questions) {
        const columns = [offset, (offset += right.length)] as const;
        loss += choiceLoss(scores, columns, (option) => right[option]!, gradient, weight);
      }
      return gradient;
    },
  });
  return loss;
}

export async function trainRanker(
  documents: readonly Views[],
  training: RankerTraining,
): Promise<{ best: Arrays } & NonNullable<RunRecord["training"]>> {
  const { tensorFlow, shape, options, random } = training;
  const steps = options.epochs * Math.ceil(documents.length / options.batchSize);
  const schedule = { ...training, ...options, steps, task: "training entity" };
  const start = initialArrays(rankerShapes(shape), random);
  const trainer = new NetworkTrainer(tensorFlow, bothStages(shape), start, schedule);
  try {
    const learner = {
      step: (batch: readonly Views[]): number => step(trainer, batch, training),
      devF1: (): Promise<number> => training.devF1(trainer.snapshot()),
      snapshot: (): Arrays => trainer.snapshot(),
    };
    return await trainEpochs(learner, documents, schedule);
  } finally {
    trainer.dispose();
  }
}
