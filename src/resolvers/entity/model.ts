/** The trained model: it answers a corpus's zeros, and reads plain text. */
import { type Detection, detectionOf } from "../../detectors/learned/detection.js";
import { openTagger, tagDocuments, type Tagger, Tagging } from "../../detectors/learned/tagger.js";
import { readingOf } from "../../document/reading.js";
import { type Bert, openBert } from "../../encoder/bert.js";
import { encodeBlocks } from "../../encoder/word-vectors.js";
import { startTask } from "../../support/progress.js";
import type { Model, ReadText, TextReader } from "../resolver.js";
import { answerOf } from "./answers.js";
import { linkReadings } from "./linking.js";
import { type Link, linkZeros } from "./links.js";
import { openRanker, type Ranker } from "./ranker.js";
import type { Setup } from "./setup.js";
import { type Learned, saveLearned } from "./weights.js";

interface Networks {
  readonly bert: Bert;
  readonly tagger: Tagger;
  readonly ranker: Ranker;
}

function readerOf(
  setup: Setup,
  learned: Learned,
  detector: NonNullable<Learned["tagger"]>,
): TextReader {
  const { encoder, layers, options, taggerShape: shape } = setup;
  const resultOf = (detection: Detection, links: readonly Link[]): ReadText => ({
    detection,
    zeros: links.map((link, at) =>
      answerOf(link, { confidence: detection.confidence[at]! }, learned.calibrations),
    ),
  });
  const load = async (): Promise<Networks> => ({
    bert: await openBert(encoder, layers.at(-1)!),
    tagger: await openTagger(shape, detector.arrays),
    ranker: await openRanker(setup.rankerShape, learned.rankers, options),
  });
  // Loading the networks takes longer than reading a page, so they stay for the next text.
  let loaded: Promise<Networks> | undefined;
  // What failed to load, on a full disk for instance, is tried again for the next text.
  const forget = (error: unknown): never => {
    loaded = undefined;
    throw error;
  };
  return {
    async readDocuments(documents, work) {
      const vectors = await setup.vectorsOf(documents, work);
      const advance = startTask("finding zeros", documents.length, "documents", work);
      const taggings = await tagDocuments(documents, detector.arrays, { vectors, shape }, advance);
      const detections = taggings.map((tagging) => detectionOf(tagging, detector.threshold));
      const links = await linkReadings(setup, learned.rankers, detections, vectors, work);
      return detections.map((detection, at) => resultOf(detection, links[at]!));
    },

    async readText(text, work) {
      const tagging = new Tagging(text);
      if (text.words.length === 0) return resultOf(detectionOf(tagging, detector.threshold), []);
      const { bert, tagger, ranker } = await (loaded ??= load().catch(forget));
      const ranked = ranker.start(text);
      for await (const block of encodeBlocks(bert, encoder, text, layers, work)) {
        await tagger.tag(block, tagging);
        await ranked.keep(block);
      }
      const detection = detectionOf(tagging, detector.threshold);
      return resultOf(detection, await linkZeros(detection, ranked, options));
    },

    async release() {
      const open = loaded;
      loaded = undefined;
      for (const network of Object.values((await open) ?? {}) as Networks[keyof Networks][]) {
        await network.release();
      }
    },
  };
}

export function modelOf(setup: Setup, learned: Learned): Model {
  return {
    backend: "onnx",
    reader: learned.tagger && readerOf(setup, learned, learned.tagger),
    // Every zero of a document is linked, asked about or not, so the asking gives nothing away.
    async resolve(problems, work) {
      const documents = [...new Set(problems.map(({ document }) => document))];
      const vectors = await setup.vectorsOf(documents, work);
      const links = await linkReadings(
        setup,
        learned.rankers,
        documents.map(readingOf),
        vectors,
        work,
      );
      const byZero = new Map(
        documents.flatMap(({ zeros }, at) =>
          zeros.map((zero, index) => [zero, links[at]![index]!]),
        ),
      );
      const known = work.mayDecline ? "real" : "anaphoric";
      return problems.map(({ zero }) => answerOf(byZero.get(zero)!, known, learned.calibrations));
    },
    save: (folder) => saveLearned(folder, learned),
  };
}
