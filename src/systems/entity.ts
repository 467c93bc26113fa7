/** The shipped model as a resolver and as a detector. */
import type { Zero } from "../document/model.js";
import { predicateWord, type Reading, readingOf } from "../document/plain-text.js";
import type { PlainText } from "../document/segmentation.js";
import { answerOf } from "../model/answers.js";
import { linkReadings, readerOf } from "../model/entity.js";
import { ENTITY, ENTITY_LAYERS, ENTITY_VERSION, entityOptionsSchema } from "../model/options.js";
import { scaled } from "../model/scaling.js";
import { train } from "../model/training.js";
import { type Learned, loadLearned, saveLearned, setUp, type Setup } from "../model/weights.js";
import type { JsonObject } from "../support/hash.js";
import type { Detector } from "./detectors.js";
import { type Model, type Resolver, type ResolverContext, settleOptions } from "./resolver.js";

function modelOf(setup: Setup, learned: Learned): Model {
  return {
    backend: "onnx",
    reader: learned.tagger && readerOf(setup, learned, learned.tagger),
    // Every zero of a document is linked, asked about or not, so the asking gives nothing away.
    async resolve(problems, work) {
      const documents = [...new Set(problems.map(({ document }) => document))];
      const vectors = scaled(await setup.vectorsOf(documents, work), learned.scaling);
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

export function entityResolver(given: JsonObject, layers = ENTITY_LAYERS): Resolver {
  // So that `--set without=syntax,reach` needs no brackets and quotes.
  const lists = typeof given.without === "string" && { without: given.without.split(",") };
  const { options, changed } = settleOptions("entity", entityOptionsSchema, ENTITY, {
    ...given,
    ...lists,
  });
  const setupOf = ({ encoder }: ResolverContext): Setup => setUp(encoder!, layers, options);
  return {
    name: "entity",
    version: ENTITY_VERSION,
    setting: "gold-azp",
    scoreKind: "probability",
    learns: true,
    layers,
    options,
    changed,
    prepare: async (documents, context) =>
      void (await setupOf(context).vectorsOf(documents, context)),
    async train({ documents, devDocuments = [] }, context) {
      const { from } = context;
      const saved =
        from === undefined ? undefined : await loadLearned(from, context.encoder!, layers, options);
      const setup = setupOf(context);
      const data = { documents, dev: devDocuments, start: saved?.learned };
      const { learned, ...report } = await train(setup, data, context);
      return { ...modelOf(setup, learned), ...report };
    },
    async load(folder, context) {
      const { setup, learned } = await loadLearned(folder, context.encoder!, layers, options);
      return modelOf(setup, learned);
    },
  };
}

/** A learned model as a detector of zero subjects. It sees a document's text, and not its tags. */
export function textDetector(
  version: string,
  read: (text: PlainText) => Promise<Reading>,
): Detector {
  return {
    name: "entity",
    version,
    accepts: () => true,
    async detect(document) {
      const { text, wordTokens } = readingOf(document);
      const found = await read(text);
      const subjects = found.document.zeros.filter(({ role }) => role === "subject");
      return subjects.map((zero): Zero => {
        const { sentence, position } = wordTokens[predicateWord(found, zero)]!;
        return { sentence, position, marking: "verb", predicate: position, role: "subject" };
      });
    },
  };
}
