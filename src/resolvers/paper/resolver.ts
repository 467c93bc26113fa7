/**
 * The resolver of Aloraini and Poesio (2020), "Cross-lingual Zero Pronoun Resolution", section 3.
 *
 * A zero is its neighbouring words' vectors in one layer of frozen BERT; a candidate is the mean of
 * its own, with two positional features. A dense network scores each pair, a softmax runs over the
 * zero's candidates, and the best one is the answer.
 */
import { layersOf } from "../../encoder/layers.js";
import { loadTensorFlow } from "../../learning/tensorflow.js";
import { InputError } from "../../support/errors.js";
import type { JsonObject } from "../../support/hash.js";
import { openVectors } from "../embeddings.js";
import { recordedOptions, settleOptions } from "../options.js";
import type { Resolver, ResolverContext } from "../resolver.js";
import { hasSharedPredicate } from "./inputs.js";
import { load, type Setup } from "./model.js";
import {
  OPEN_IN_PAPER,
  PAPER_SYSTEMS,
  type PaperOptions,
  paperOptionsSchema,
  type PaperSystem,
  UNRECORDED,
} from "./options.js";
import { train } from "./training.js";

/** The third-to-last layer, which the paper found best (section 4.3.3). */
const DEFAULT_LAYER = "10";

function resolverOf(
  system: PaperSystem,
  options: PaperOptions,
  layers: string,
): Omit<Resolver, "changed"> {
  const { precision, marker, segments } = options;
  const vectorsIn =
    ({ encoder }: ResolverContext): Setup["vectorsOf"] =>
    (documents, work) => {
      if (segments > encoder!.config.type_vocab_size) {
        throw new InputError(`${encoder!.name} has no segment B, so it cannot take segments=2`);
      }
      return openVectors({ ...encoder!, precision }, documents, {
        ...work,
        layers: layersOf(layers, encoder!.config.num_hidden_layers),
        marker,
        segments,
      });
    };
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
    prepare: async (documents, context) => void (await vectorsIn(context)(documents, context)),
    train: async (data, context) => train(await setUp(context), data, context),
    load: async (folder, context) => load(await setUp(context), folder),
  };
}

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
  if (options.loss === "pair" && options.score === "relu") {
    throw new InputError("loss=pair needs score=linear: a ReLU score can never say no to a pair");
  }
  return {
    ...resolverOf(system, options, layers),
    changed,
    settle(training) {
      const needed = training.some(hasSharedPredicate);
      const settled = { ...options, role: options.role === "auto" ? needed : options.role };
      return {
        ...resolverOf(system, settled, layers),
        options: recordedOptions(settled, UNRECORDED),
        changed: changed.filter((option) => option !== "role" || settled.role !== needed),
      };
    },
  };
}
