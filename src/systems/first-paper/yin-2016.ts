/**
 * After Yin, Zhang, Zhang and Liu (2016), "A deep neural network for Chinese zero pronoun
 * resolution". A zero is the last states of two LSTMs that run towards its gap. A candidate is coded
 * twice: locally, from its own words and neighbours, and globally, by a BiLSTM over the list of
 * candidates. A tanh layer scores the three with Chen and Ng's features.
 */
import { range } from "es-toolkit";
import type { Phrase, Token } from "../../document/model.js";
import { dense, denseWeights, drop, relu, startsOf } from "../../neural/differentiable.js";
import { defaultEncoder } from "../../neural/encoder/model-files.js";
import type { NamedEntry } from "../../neural/initialisers.js";
import type { Matrix } from "../../neural/kernels.js";
import { biLstm, biLstmWeights, lstmWeights } from "../../neural/lstm.js";
import type { JsonObject } from "../../support/hash.js";
import type { Random } from "../../support/random.js";
import { type Resolver, settleOptions } from "../resolver.js";
import {
  type Batch,
  FEATURE_COUNT,
  recurrentOptionsSchema,
  recurrentRanker,
  scorerWeights,
  type Text,
  tokensOf,
  TRAINING_DEFAULTS,
  WORD_UNITS,
} from "./recurrent.js";

const NAME = "yin-2016";

const NEIGHBOURS = 5;
const LOCAL_TEXTS = 10;

/** The local encoder's layers, as multiples of `units`. */
const LOCAL_LAYERS = [3, 2, 1];

/** The `LOCAL_TEXTS` that describe a candidate. Each is read as the mean of its words. */
export function localTexts(tokens: readonly Token[], { start, end, head }: Phrase): Text[] {
  return [
    ...[head, start, end - 1, start - 2, start - 1, end, end + 1].map((at) => [tokens[at]]),
    tokens.slice(Math.max(0, start - NEIGHBOURS), start),
    tokens.slice(end, end + NEIGHBOURS),
    tokens.slice(start, end),
  ];
}

export function encoderWeights(units: number, random: Random): NamedEntry[] {
  const widths = [LOCAL_TEXTS * WORD_UNITS, ...LOCAL_LAYERS.map((times) => times * units)];
  return [
    ...lstmWeights("before", WORD_UNITS, units, random),
    ...lstmWeights("after", WORD_UNITS, units, random),
    ...LOCAL_LAYERS.flatMap((_, at) =>
      denseWeights(`local${at}`, widths[at]!, widths[at + 1]!, random),
    ),
    ...biLstmWeights("global", units, units, random),
  ];
}

/** [zeros, 2 * units] */
export function encodeZeros(batch: Batch): Matrix {
  const lastStates = batch.aroundGap().map(({ rows, lengths }) =>
    batch.pick(
      rows,
      startsOf(lengths).map((start, at) => start + lengths[at]! - 1),
    ),
  );
  return batch.join(lastStates);
}

/** [pairs, 3 * units]: the local code, and then the global one. */
export function encodeCandidates(batch: Batch): Matrix {
  const { pass } = batch;
  const words = batch.words((problem) =>
    problem.candidates.flatMap((phrase) => localTexts(tokensOf(problem, phrase.sentence), phrase)),
  );
  const local = range(LOCAL_LAYERS.length).reduce(
    (input, at) => relu(pass.tensorFlow, dense(pass, `local${at}`, input)),
    batch.pool(words).reshape<Matrix>([-1, LOCAL_TEXTS * WORD_UNITS]),
  );
  const global = biLstm(pass, "global", batch.sizes, (layer) => dense(pass, layer, local));
  return drop(pass, batch.join([local, global]));
}

function scores(batch: Batch): Matrix {
  const zeros = batch.repeat(encodeZeros(batch));
  return batch.score("scorer", batch.join([zeros, encodeCandidates(batch), batch.features()]));
}

export function yin2016(given: JsonObject): Resolver {
  const defaults = { ...TRAINING_DEFAULTS, units: 50, embeddings: defaultEncoder() };
  const settled = settleOptions(NAME, recurrentOptionsSchema, defaults, given);
  const { units } = settled.options;
  return recurrentRanker(NAME, settled, {
    weights: (random) => [
      ...encoderWeights(units, random),
      ...scorerWeights("scorer", [5 * units + FEATURE_COUNT, units, 1], random),
    ],
    scores,
  });
}
