/** Trains the tagger on the plain text of labelled documents. */
import { range, sum } from "es-toolkit";
import { marksOf } from "../document/coreference.js";
import type { Document } from "../document/model.js";
import { AGREEMENT_FEATURES } from "../document/morphology.js";
import { plainTextOf, predicateWord, type Reading, wordText } from "../document/plain-text.js";
import type { PlainText, TextRange } from "../document/segmentation.js";
import { type Counts, ratio, scoresOf, totalCounts } from "../evaluation/counts.js";
import type { EpochResult } from "../evaluation/record.js";
import { NetworkTrainer } from "../neural/ops-training.js";
import { type Arrays, initialArrays } from "../neural/ops.js";
import type { NamedArray } from "../neural/safetensors.js";
import { choiceLoss } from "../neural/softmax.js";
import type { TensorFlow } from "../neural/tensorflow.js";
import { trainEpochs } from "../neural/training.js";
import { groupBy } from "../support/collections.js";
import type { WorkOptions } from "../support/progress.js";
import type { Random } from "../support/random.js";
import {
  canBeJudged,
  detectionOf,
  lacksPredicate,
  matchZeros,
  withPredicates,
} from "./detection.js";
import type { EntityOptions } from "./options.js";
import type { Vectors } from "./scaling.js";
import {
  tagDocuments,
  taggerInput,
  taggerNetwork,
  type TaggerOutput,
  type TaggerShape,
  taggerShapes,
} from "./tagger.js";
import { TAG_NAMES, tagColumns, Tagging, type TagName, ZERO_ROLES } from "./tags.js";
import { type Targets, targetsOf, UNKNOWN } from "./targets.js";

interface TaggerTraining extends WorkOptions {
  readonly tensorFlow: TensorFlow;
  readonly vectors: Vectors;
  readonly shape: TaggerShape;
  readonly options: EntityOptions;
  readonly random: Random;
  /** Where its checkpoints lie in the cache. */
  readonly key: string;
  /** Weights to go on from. */
  readonly start?: Arrays;
}

interface TrainedTagger {
  readonly arrays: Arrays;
  readonly threshold: number;
  readonly epochs: readonly EpochResult[];
}

interface SentenceExample extends TextRange {
  readonly text: PlainText;
  readonly targets: Targets;
}

const SETTINGS = { batchSize: 32, learningRate: 2e-3, dropout: 0.15 };
/** Never lower: a false zero puts a wrong word into a text, and a missed one leaves it as it was. */
const THRESHOLDS = [0.5, 0.625, 0.75];

/** Zeros are rare among words, and matter most. So do the person and number of their predicates. */
const WEIGHTS = { zero: 6, referent: 3, agreement: 0.5, other: 1 };
const REFERENT_TAGS: readonly TagName[] = [...AGREEMENT_FEATURES, "objectPerson", "objectNumber"];
/** The share of phrases whose edges a step learns from; all of them would double its time. */
const EDGE_SHARE = 0.4;
const MOST_REPEATS = 2;

function weightOf(name: TagName, { tags }: Targets, word: number): number {
  if (ZERO_ROLES.some((role) => role === name)) return WEIGHTS.zero;
  if (!REFERENT_TAGS.includes(name)) return WEIGHTS.other;
  return ZERO_ROLES.some((role) => tags[role][word] === 1) ? WEIGHTS.referent : WEIGHTS.agreement;
}

/** A small source's sentences are repeated, by the square root of how much smaller it is. */
function examplesOf(documents: readonly Document[]): SentenceExample[] {
  const sources = [...groupBy(documents, sourceOf).values()].map((own) =>
    own.flatMap((document) => {
      const [text, targets] = [plainTextOf(document), targetsOf(document)];
      return text.sentences.map((words) => ({ ...words, text, targets }));
    }),
  );
  const sizes = sources.map((own) => sum(own.map(({ start, end }) => end - start)));
  return sources.flatMap((own, at) => {
    const repeats = Math.min(MOST_REPEATS, Math.round(Math.sqrt(Math.max(...sizes) / sizes[at]!)));
    return range(0, repeats).flatMap(() => own);
  });
}

/** In the corpus `mix`, a genre is a whole corpus. */
export function sourceOf({ genre }: Document): string {
  return genre;
}

/** Sources count by the root of their size, so that neither AnCora nor a handful of zeros decides alone. */
export function f1OverSources(
  counts: readonly (Omit<Counts, "reachable"> & { source: string })[],
): number {
  const sources = [...groupBy(counts, ({ source }) => source).values()]
    .map((own) => totalCounts(own.map((it) => ({ ...it, reachable: 0 }))))
    .filter(({ key }) => key > 0);
  const weights = sources.map(({ key }) => Math.sqrt(key));
  return ratio(sum(sources.map((it, at) => weights[at]! * scoresOf(it).f1)), sum(weights));
}

function step(
  trainer: NetworkTrainer<TaggerOutput>,
  batch: readonly SentenceExample[],
  { vectors, shape, random }: TaggerTraining,
): number {
  const selections = batch.map(({ text, start, end }) => ({ text, words: range(start, end) }));
  const rows = selections.flatMap(({ words }, at) =>
    words.map((word) => ({
      word,
      targets: batch[at]!.targets,
      form: wordText(batch[at]!.text, word),
    })),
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
  const input = { words: rows.map(({ form }) => form), values: vectors.read(selections) };
  const { feeds, edges } = taggerInput(input, shape, sentences, isHead);

  let loss = 0;
  trainer.step(feeds, {
    tags(scores) {
      const gradient = new Float32Array(scores.length);
      rows.forEach(({ word, targets }, row) => {
        for (const name of TAG_NAMES) {
          const target = targets.tags[name][word]!;
          if (target === UNKNOWN) continue;
          const isRight = (option: number): boolean => option === target;
          loss += choiceLoss(
            scores,
            tagColumns(row, name),
            isRight,
            gradient,
            weightOf(name, targets, word),
          );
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

/** A zero counts as found only with its person, where the corpus gives one. */
function detectionCounts(
  document: Document,
  tagging: Tagging,
  found: Reading,
): Omit<Counts, "reachable"> {
  const matches = matchZeros(found, document);
  const judged = canBeJudged(document, found);
  const hits = found.document.zeros.filter((zero, at) => {
    const labelled = document.zeros[matches[at] ?? -1];
    if (labelled?.person === undefined || zero.role !== "subject") return labelled !== undefined;
    return tagging.tag(predicateWord(found, zero), "Person") === String(labelled.person);
  });
  const response = matches.filter((match, at) => match !== null || judged[at]).length;
  return { hits: hits.length, key: document.zeros.length, response };
}

function detectionF1(
  documents: readonly Document[],
  taggings: Tagging[],
  threshold: number,
  options: EntityOptions,
): number {
  const counts = documents.map((document, at) => ({
    source: sourceOf(document),
    ...detectionCounts(document, taggings[at]!, detectionOf(taggings[at]!, threshold, options)),
  }));
  return f1OverSources(counts);
}

/** A model that training goes on from supplies the predicates that the corpus lacks. */
async function completed(
  documents: readonly Document[],
  training: TaggerTraining,
): Promise<readonly Document[]> {
  const lacking = documents.filter((it) => it.zeros.some((zero) => lacksPredicate(it, zero)));
  if (!training.start || lacking.length === 0) return documents;
  const taggings = await tagDocuments(lacking, training.start, training);
  const mended = new Map(lacking.map((it, at) => [it, withPredicates(it, taggings[at]!)]));
  return documents.map((it) => mended.get(it) ?? it);
}

/** Keeps the epoch, and then the threshold, that finds dev's zeros best. */
export async function trainTagger(
  documents: { readonly train: readonly Document[]; readonly dev: readonly Document[] },
  training: TaggerTraining,
): Promise<TrainedTagger> {
  const { tensorFlow, shape, options, random } = training;
  const examples = examplesOf(await completed(documents.train, training));
  const dev = documents.dev.filter((it) => it.zeros.length > 0 || marksOf(it).zeros.length > 0);
  const steps = options.detectorEpochs * Math.ceil(examples.length / SETTINGS.batchSize);
  const start = training.start ?? initialArrays(taggerShapes(shape), random);
  const schedule = {
    ...training,
    ...SETTINGS,
    epochs: options.detectorEpochs,
    steps,
    task: "training the detectors",
  };
  const trainer = new NetworkTrainer(tensorFlow, taggerNetwork(shape), start, schedule);
  try {
    const learner = {
      step: (batch: readonly SentenceExample[]): number => step(trainer, batch, training),
      devF1: async (): Promise<number> =>
        detectionF1(
          dev,
          await tagDocuments(dev, trainer.snapshot(), training),
          THRESHOLDS[0]!,
          options,
        ),
      snapshot: (): Map<string, NamedArray> => trainer.snapshot(),
    };
    const { best, epochs } = await trainEpochs(
      learner,
      examples,
      schedule,
      trainer.checkpoints(training.key, training),
    );
    // With no dev document to judge by, the last epoch is the best guess.
    const arrays = dev.length > 0 ? best : trainer.snapshot();
    const taggings = await tagDocuments(dev, arrays, training);
    const scores = THRESHOLDS.map((threshold) => detectionF1(dev, taggings, threshold, options));
    return { arrays, threshold: THRESHOLDS[scores.indexOf(Math.max(...scores))]!, epochs };
  } finally {
    trainer.dispose();
  }
}
