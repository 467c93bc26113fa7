/** Trains the detectors, then the rankers, and calibrates them on dev. */
import { rm } from "node:fs/promises";
import { omit, pick, range } from "es-toolkit";
import { entitiesOfZero, isAnaphoric, marksOf } from "../document/coreference.js";
import type { Document } from "../document/model.js";
import { plainTextOf, type Reading, readingOf } from "../document/plain-text.js";
import type { RunRecord } from "../evaluation/record.js";
import type { Arrays } from "../neural/ops.js";
import { mixDetails } from "../neural/softmax.js";
import { loadTensorFlow } from "../neural/tensorflow.js";
import { InputError } from "../support/errors.js";
import { sha256, sha256OfValue } from "../support/hash.js";
import { cachePath } from "../support/paths.js";
import { startTask, type WorkOptions } from "../support/progress.js";
import { Random } from "../support/random.js";
import {
  type CalibrationName,
  type Calibrations,
  CALIBRATIONS,
  fitCalibration,
  type Knowledge,
  type Outcome,
  verdictOf,
} from "./answers.js";
import { canBeJudged, detectionOf, matchZeros, withLabels } from "./detection.js";
import { linkReadings } from "./entity.js";
import type { Link } from "./links.js";
import { membersOf } from "./members.js";
import { uses } from "./options.js";
import { isRightLink, labelsOf, trainRanker } from "./ranker-training.js";
import { fitScaling, scaled } from "./scaling.js";
import { f1OverSources, sourceOf, trainTagger } from "./tagger-training.js";
import { tagDocuments } from "./tagger.js";
import type { Learned, Setup } from "./weights.js";

type NamedOutcome = Outcome & { readonly calibration?: CalibrationName };

/** How one answer turned out. Without an antecedent it is right where `isBare` says so. */
function outcomeOf(
  reading: Reading,
  index: number,
  link: Link,
  known: Knowledge,
  isBare = false,
): NamedOutcome {
  const { best, ...verdict } = verdictOf(link, known);
  const member = membersOf(reading).find(({ zero }) => zero === reading.document.zeros[index])!;
  return { ...verdict, right: best ? isRightLink(labelsOf(reading), member, best.member) : isBare };
}

function givenOutcomes(
  readings: readonly Reading[],
  links: readonly Link[][],
  known: Knowledge,
): NamedOutcome[] {
  return readings.flatMap((reading, at) =>
    links[at]!.flatMap((link, index) => {
      const isAsked = known !== "anaphoric" || isAnaphoric(reading.document, index);
      return isAsked ? [outcomeOf(reading, index, link, known)] : [];
    }),
  );
}

function textOutcomes(
  labelled: Document,
  detection: Reading,
  links: readonly Link[],
): NamedOutcome[] {
  const judged = canBeJudged(labelled, detection);
  return matchZeros(detection, labelled).flatMap((match, index) => {
    if (match === null && !judged[index]) return [];
    const isBare = match !== null && !isAnaphoric(labelled, match);
    const known = { confidence: detection.confidence![index]! };
    return outcomeOf(detection, index, links[index]!, known, isBare);
  });
}

/** Fewer answers than this say too little to replace a calibration that a model came with. */
const FEWEST_OUTCOMES = 100;

function calibrationsOf(outcomes: readonly NamedOutcome[], earlier?: Calibrations): Calibrations {
  const fitted = Object.entries(CALIBRATIONS).map(([name, inputs]) => {
    const own = outcomes.filter(({ calibration }) => calibration === name);
    if (earlier && own.length < FEWEST_OUTCOMES) return [name, earlier[name as CalibrationName]];
    // As the weights file will hold them, so that a saved model answers exactly like a fresh one.
    return [name, fitCalibration(own, inputs).map(Math.fround)];
  });
  return Object.fromEntries(fitted);
}

/** The model links a zero to one phrase, so a plural one for several is taught to have none. */
function withoutSplitAntecedents(document: Document): Document {
  const isSplit = (zero: number): boolean =>
    document.zeros[zero]!.number === "plural" && entitiesOfZero(document, zero).length > 1;
  if (!document.zeros.some((_, zero) => isSplit(zero))) return document;
  const entities = document.entities.map((it) => ({
    ...it,
    zeros: it.zeros.filter((zero) => !isSplit(zero)),
  }));
  return { ...document, entities };
}

function teachesLinks(document: Document): boolean {
  const { links, chains } = marksOf(document);
  return (links && document.zeros.length > 0) || (chains && document.entities.length > 0);
}

/** The share of anaphoric zeros that are rightly linked. */
function linkingScore(readings: readonly Reading[], links: readonly Link[][]): number {
  const counts = readings.flatMap((reading, at) =>
    givenOutcomes([reading], [links[at]!], "anaphoric").map(({ right }) => ({
      source: sourceOf(reading.document),
      hits: Number(right),
      key: 1,
      response: 1,
    })),
  );
  return f1OverSources(counts);
}

interface Data {
  readonly documents: readonly Document[];
  readonly dev: readonly Document[];
  /** A model to go on from. */
  readonly start?: Learned;
}

export interface Trained extends Pick<RunRecord, "training" | "details"> {
  readonly learned: Learned;
  readonly backend: string;
}

type Context = WorkOptions & { readonly seed: number; readonly code?: string };

/** It differs between any two runs that would train differently. */
function checkpointKey(
  { encoder, layers, options }: Setup,
  { documents, dev, start }: Data,
  { seed, code }: Context,
): string {
  const hashesOf = (own: readonly Document[]): string[] =>
    own.map((document) => sha256(JSON.stringify(omit(document, ["source"]))));
  const weights = [...(start?.rankers ?? []), start?.tagger?.arrays ?? []].flatMap((arrays) =>
    Array.from(arrays, ([, { values }]) => sha256(new Uint8Array(values.buffer))),
  );
  const parts = [
    encoder.checksum,
    layers,
    options,
    seed,
    code,
    weights,
    hashesOf(documents),
    hashesOf(dev),
  ];
  return `entity-${sha256OfValue(parts).slice(0, 16)}`;
}

export async function train(setup: Setup, data: Data, context: Context): Promise<Trained> {
  const { options } = setup;
  const { start } = data;
  const [documents, dev] = [
    data.documents.map(withoutSplitAntecedents),
    data.dev.map(withoutSplitAntecedents),
  ];
  const cached = await setup.vectorsOf([...documents, ...dev], context);
  const scaling =
    start?.scaling ?? fitScaling(cached, documents.map(plainTextOf), setup.taggerShape);
  const vectors = scaled(cached, scaling);
  const key = checkpointKey(setup, data, context);
  const tensorFlow = await loadTensorFlow(context);
  const shared = { ...context, tensorFlow, vectors, options, random: new Random(context.seed) };
  const tagging = {
    ...shared,
    key: `${key}-tagger`,
    shape: setup.taggerShape,
    start: start?.tagger?.arrays,
  };
  const tagger = uses(options, "detectors")
    ? await trainTagger({ train: documents, dev }, tagging)
    : undefined;

  const [linked, devLinked] = [documents.filter(teachesLinks), dev.filter(teachesLinks)];
  if (linked.length === 0 && !start)
    throw new InputError("no training document links a zero or a phrase to another");
  // What the tagger finds in a partly marked document cannot be told right from wrong.
  const whole = [...linked, ...devLinked].filter((document) => marksOf(document).phrases);
  const detections = new Map<Document, Reading>();
  if (tagger) {
    const advance = startTask("finding zeros", whole.length, "documents", context);
    (await tagDocuments(whole, tagger.arrays, tagging, advance)).forEach((own, at) =>
      detections.set(
        whole[at]!,
        withLabels(detectionOf(own, tagger.threshold, options), whole[at]!),
      ),
    );
  }

  const link = (rankers: readonly Arrays[], readings: readonly Reading[]): Promise<Link[][]> =>
    linkReadings(setup, rankers, readings, vectors, { signal: context.signal });
  const given = devLinked.map(readingOf);
  const devF1 = async (arrays: Arrays): Promise<number> =>
    linkingScore(given, await link([arrays], given));
  const views = linked.map((it) => ({ given: readingOf(it), detected: detections.get(it) }));
  const trained: Awaited<ReturnType<typeof trainRanker>>[] = [];
  // A corpus that marks zeros but no links adapts the tagger, and leaves the rankers as they were.
  for (const at of range(0, views.length > 0 ? options.rankers : 0)) {
    trained.push(
      await trainRanker(views, {
        ...shared,
        key: `${key}-ranker${at + 1}`,
        shape: setup.rankerShape,
        devF1,
        start: start?.rankers[at],
      }),
    );
  }
  const rankers = views.length > 0 ? trained.map(({ best }) => best) : start!.rankers;

  const givenLinks = await link(rankers, given);
  const read = devLinked.filter((document) => detections.has(document) && marksOf(document).links);
  const readLinks = await link(
    rankers,
    read.map((document) => detections.get(document)!),
  );
  const outcomes = [
    ...givenOutcomes(given, givenLinks, "anaphoric"),
    ...givenOutcomes(given, givenLinks, "real"),
    ...read.flatMap((it, at) => textOutcomes(it, detections.get(it)!, readLinks[at]!)),
  ];
  const details = {
    ...mixDetails(rankers[0]!),
    rankerDevF1: trained.map((it) => it.epochs[it.bestEpoch - 1]!.devF1),
    ...(tagger && {
      detectorEpochs: tagger.epochs.map((it) => ({ ...it })),
      threshold: tagger.threshold,
    }),
  };
  // A record has room for one curve, which is the first ranker's.
  const training = trained[0] ? pick(trained[0], ["bestEpoch", "epochs"]) : null;
  const calibrations = calibrationsOf(outcomes, start?.calibrations);
  const learned = { scaling, rankers, tagger, calibrations };
  for (const part of ["tagger", ...rankers.map((_, at) => `ranker${at + 1}`)]) {
    await rm(cachePath("checkpoints", `${key}-${part}`), { recursive: true, force: true });
  }
  return { learned, backend: tensorFlow.backend, training, details };
}
