import { loadTensorFlow } from "../../learning/tensorflow.js";
import type { Resolver, ResolverContext } from "../resolver.js";
import type { Design } from "./design.js";
import { load } from "./model.js";
import { type Identity, train } from "./training.js";

/** A resolver that trains a design's network with a softmax over each zero's candidates. */
export function ranker(
  { changed, ...identity }: Identity & Pick<Resolver, "changed">,
  designIn: (context: ResolverContext) => Promise<Design>,
): Resolver {
  return {
    ...identity,
    changed,
    setting: "gold-azp",
    scoreKind: "logit",
    learns: true,
    async prepare(documents, context) {
      await (await designIn(context)).open(documents, context);
    },
    async train(data, context) {
      const design = await designIn(context);
      return train(await loadTensorFlow(context), { identity, design }, data, context);
    },
    async load(folder, context) {
      return load(await loadTensorFlow(context), await designIn(context), folder);
    },
  };
}
