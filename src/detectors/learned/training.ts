/** Trains the tagger on the plain text of labelled documents. */
import type { Document } from "../../document/model.js";
import { plainTextOf } from "../../document/plain-text.js";
import type { SegmentedText, TextRange } from "../../document/segmentation.js";
import type { WordVectors } from "../../encoder/word-vectors.js";
import { choiceLoss } from "../../learning/choice-loss.js";
import { trainEpochs } from "../../learning/epochs.js";
import { type Arrays, initialArrays } from "../../learning/ops.js";
import { NetworkTrainer } from "../../learning/ops-training.js";
import type { TensorFlow } from "../../learning/tensorflow.js";
import { scoresOf } from "../../metrics/resolution.js";
import type { EpochResult } from "../../records/record.js";
import { groupBy, range, sum } from "../../support/collections.js";
import type { WorkOptions } from "../../support/progress.js";
import type { Random } from "../../support/random.js";
import { detectionOf } from "./detection.js";
import { matchZeros } from "./matching.js";
import { taggerInput, taggerNetwork, type TaggerOutput } from "./network.js";
import { type TaggerShape, taggerShapes } from "./network.js";
import { tagDocuments, type Tagging } from "./tagger.js";
import { TAG_NAMES, tagColumns, type TagName } from "./tags.js";
import { isFullyMarked, type Targets, targetsOf, UNKNOWN } from "./targets.js";

export interface TaggerTraining extends WorkOptions {
  readonly tensorFlow: TensorFlow;
  readonly vectors: WordVectors;
  readonly shape: TaggerShape;
  readonly epochs: number;
  readonly random: Random;
}

export interface TrainedTagger {
  readonly arrays: Arrays;
  readonly threshold: number;
  readonly epochs: readonly EpochResult[];
}

interface SentenceExample extends TextRange {
  readonly text: SegmentedText;
  readonly targets: Targets;
}

const SETTINGS = { batchSize: 24, learningRate: 1.5e-3, dropout: 0.15 };
const THRESHOLDS = [0.5, 0.375, 0.625, 0.25, 0.75];

/** Zeros are rare among words, and matter most. Every other group weighs 1. */
const LOSS_WEIGHTS: Partial<Record<TagName, number>> = {
  subject: 6,
  object: 6,
  "indirect-object": 6,
  Number: 0.5,
  Gender: 0.5,
  Person: 0.5,
};

/** The share of phrases whose edges a step learns from; all of them would double its time. */
const EDGE_SHARE = 0.4;
const MOST_REPEATS = 3;

/** A small language's sentences are repeated, by the square root of how much smaller it is. */
function examplesOf(documents: readonly Document[]): SentenceExample[] {
  const languages = [...groupBy(documents, ({ language }) => language).values()].map((own) =>
    own.flatMap((document) => {
      const [text, targets] = [plainTextOf(document), targetsOf(document)];
      return text.sentences.map((words) => ({ ...words, text, targets }));
    }),
  );
  const most = Math.max(...languages.map(({ length }) => length));
  return languages.flatMap((own) => {
    const repeats = Math.min(MOST_REPEATS, Math.floor(Math.sqrt(most / own.length)));
    return range(0, repeats).flatMap(() => own);
  });
}

function step(
  trainer: NetworkTrainer<TaggerOutput>,
  batch: readonly SentenceExample[],
  { vectors, shape, random }: TaggerTraining,
): number {
  const selections = batch.map(({ text, start, end }) => ({ text, words: range(start, end) }));
  const rows = selections.flatMap(({ words }, at) =>
    words.map((word) => ({ word, targets: batch[at]!.targets })),
  );
  let offset = 0;
  const sentences = selections.map(({ words }) => ({
    start: offset,
    end: (offset += words.length),
  }));
  const extentOf = (row: number): TextRange | undefined =>
    rows[row]!.targets.extents.get(rows[row]!.word);
  // The first row always counts, since the network cannot take an empty list of pairs.
  const isHead = (row: number): boolean =>
    row === 0 || (extentOf(row) !== undefined && random.next() < EDGE_SHARE);
  const { feeds, edges } = taggerInput(vectors.read(selections), shape, sentences, isHead);

  let loss = 0;
  trainer.step(feeds, {
    tags(scores) {
      const gradient = new Float32Array(scores.length);
      rows.forEach(({ word, targets }, row) => {
        for (const name of TAG_NAMES) {
          const target = targets.tags[name][word]!;
          if (target === UNKNOWN) continue;
          const isRight = (option: number): boolean => option === target;
          loss += choiceLoss(scores, tagColumns(row, name), isRight, gradient, LOSS_WEIGHTS[name]);
        }
      });
      return gradient;
    },
    edges(scores) {
      const gradient = new Float32Array(scores.length);
      for (const [row, { first, last }] of edges) {
        const extent = extentOf(row);
        if (!extent) continue;
        const shift = row - rows[row]!.word;
        for (const [{ columns, words }, edge] of [
          [first, extent.start],
          [last, extent.end - 1],
        ] as const) {
          // An edge beyond reach is learned as the furthest word that is within it.
          const target = Math.min(words.at(-1)!, Math.max(words[0]!, edge + shift));
          loss += choiceLoss(scores, columns, (option) => words[option] === target, gradient);
        }
      }
      return gradient;
    },
  });
  return loss;
}

function detectionF1(
  documents: readonly Document[],
  taggings: Tagging[],
  threshold: number,
): number {
  const matches = documents.flatMap((document, at) =>
    matchZeros(detectionOf(taggings[at]!, threshold), document),
  );
  const hits = matches.filter((match) => match !== null).length;
  const key = sum(documents.map(({ zeros }) => zeros.length));
  return scoresOf({ hits, key, response: matches.length }).f1;
}

/** Keeps the epoch, and then the threshold, that finds dev's zeros best. */
export async function trainTagger(
  documents: { readonly train: readonly Document[]; readonly dev: readonly Document[] },
  training: TaggerTraining,
): Promise<TrainedTagger> {
  const { tensorFlow, shape, random } = training;
  const examples = examplesOf(documents.train);
  const dev = documents.dev.filter(isFullyMarked);
  const steps = training.epochs * Math.ceil(examples.length / SETTINGS.batchSize);
  const start = initialArrays(taggerShapes(shape), random);
  const schedule = { ...training, ...SETTINGS, steps, task: "training the detectors" };
  const trainer = new NetworkTrainer(tensorFlow, taggerNetwork(shape), start, schedule);
  try {
    const learner = {
      step: (batch: readonly SentenceExample[]): number => step(trainer, batch, training),
      devF1: async (): Promise<number> =>
        detectionF1(dev, await tagDocuments(dev, trainer.snapshot(), training), THRESHOLDS[0]!),
      snapshot: (): Arrays => trainer.snapshot(),
    };
    const { best, epochs } = await trainEpochs(learner, examples, schedule);
    // With no dev document to judge by, the last epoch is the best guess.
    const arrays = dev.length > 0 ? best : trainer.snapshot();
    const taggings = await tagDocuments(dev, arrays, training);
    const scores = THRESHOLDS.map((threshold) => detectionF1(dev, taggings, threshold));
    return { arrays, threshold: THRESHOLDS[scores.indexOf(Math.max(...scores))]!, epochs };
  } finally {
    trainer.dispose();
  }
}
