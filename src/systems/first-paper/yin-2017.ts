/**
 * After Yin, Zhang, Zhang and Liu (2017), "Chinese zero pronoun resolution with deep memory
 * network". The zero is the query, and its candidates are the memory. Each hop attends to them, with
 * Chen and Ng's features, and adds what it read to the query. The last attention is the answer.
 * Zeros and candidates are coded as in `yin-2016`.
 */
import { z } from "zod";
import { dense, denseWeights } from "../../neural/differentiable.js";
import { defaultEncoder } from "../../neural/encoder/model-files.js";
import type { Matrix } from "../../neural/kernels.js";
import type { JsonObject } from "../../support/hash.js";
import { type Resolver, settleOptions } from "../resolver.js";
import {
  type Batch,
  FEATURE_COUNT,
  recurrentOptionsSchema,
  recurrentRanker,
  scorerWeights,
  TRAINING_DEFAULTS,
} from "./recurrent.js";
import { encodeCandidates, encoderWeights, encodeZeros } from "./yin-2016.js";

const NAME = "yin-2017";

const schema = recurrentOptionsSchema.extend({
  /** How often the memory is read before the attention that answers. All share their weights. */
  hops: z.int().nonnegative().max(20),
});

function scores(batch: Batch, hops: number): Matrix {
  // [pairs, 2 * units], as wide as the query to which its rows are added.
  const memory = dense(batch.pass, "memory", encodeCandidates(batch)).tanh();
  const features = batch.features();
  const attend = (query: Matrix): Matrix =>
    batch.score("attention", batch.join([batch.repeat(query), memory, features]));
  let query = encodeZeros(batch);
  for (let hop = 0; hop < hops; hop++) {
    query = query.add(batch.pool({ rows: memory, lengths: batch.sizes }, attend(query)));
  }
  return attend(query);
}

export function yin2017(given: JsonObject): Resolver {
  const defaults = { ...TRAINING_DEFAULTS, units: 50, hops: 3, embeddings: defaultEncoder() };
  const settled = settleOptions(NAME, schema, defaults, given);
  const { units, hops } = settled.options;
  return recurrentRanker(NAME, settled, {
    weights: (random) => [
      ...encoderWeights(units, random),
      ...denseWeights("memory", 3 * units, 2 * units, random),
      ...scorerWeights("attention", [4 * units + FEATURE_COUNT, units, 1], random),
    ],
    scores: (batch) => scores(batch, hops),
  });
}
