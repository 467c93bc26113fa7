/**
 * The resolver of Aloraini and Poesio (2020), "Cross-lingual Zero Pronoun Resolution", section 3.
 *
 * A zero is its neighbouring words' vectors in one layer of frozen BERT; a candidate is the mean of
 * its own, with two positional features. A dense network scores each pair, a softmax runs over the
 * zero's candidates, and the best one is the answer.
 */
import { layersOf } from "../../encoder/layers.js";
import { loadTensorFlow } from "../../learning/tensorflow.js";
import type { JsonObject } from "../../support/hash.js";
import { openVectors } from "../embeddings.js";
import { settleOptions } from "../options.js";
import type { Resolver, ResolverContext } from "../resolver.js";
import { load, type Setup } from "./model.js";
import { OPEN_IN_PAPER, PAPER_SYSTEMS, paperOptionsSchema, type PaperSystem } from "./options.js";
import { train } from "./training.js";

/** The third-to-last layer, which the paper found best (section 4.3.3). */
const DEFAULT_LAYER = "10";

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
