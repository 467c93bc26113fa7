/**
 * `entity`: one multilingual resolver that joins the two papers' ideas, over frozen BERT.
 *
 * As in Aloraini and Poesio (2020), a network ranks a zero's candidates from BERT's middle layers.
 * As in Crete (Kaczmarek and Marcińczuk 2017), it knows agreement and salience, and chooses a chain
 * rather than a phrase, though here the chains are its own. A zero may also link to an earlier zero,
 * or to nothing. BERT reads plain text with no gap in it, so the same pass serves the detectors.
 */
import type { JsonObject } from "../../support/hash.js";
import { settleOptions } from "../options.js";
import type { Resolver, ResolverContext } from "../resolver.js";
import { modelOf } from "./model.js";
import { ENTITY, ENTITY_LAYERS, entityOptionsSchema } from "./options.js";
import { type Setup, setUp } from "./setup.js";
import { train } from "./training.js";
import { loadLearned } from "./weights.js";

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
    version: "1",
    setting: "gold-azp",
    scoreKind: "probability",
    learns: true,
    layers,
    options,
    changed,
    prepare: async (documents, context) =>
      void (await setupOf(context).vectorsOf(documents, context)),
    train: (data, context) => train(setupOf(context), data, context),
    async load(folder, context) {
      const setup = setupOf(context);
      return modelOf(setup, await loadLearned(folder, setup));
    },
  };
}
