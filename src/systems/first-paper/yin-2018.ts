/**
 * After Yin, Zhang, Zhang, Liu and Wang (2018), "Zero pronoun resolution with attention-based neural
 * network", and its code. Self-attention pools the recurrent states on each side of the gap. The
 * result guides an attention over each candidate's states, and two tanh layers score both with Chen
 * and Ng's features.
 */
import { range } from "es-toolkit";
import { dense, denseWeights, matMul } from "../../neural/differentiable.js";
import { defaultEncoder } from "../../neural/encoder/model-files.js";
import { drawn, type NamedEntry } from "../../neural/initialisers.js";
import type { Matrix } from "../../neural/kernels.js";
import { lstmWeights } from "../../neural/lstm.js";
import type { JsonObject } from "../../support/hash.js";
import type { Random } from "../../support/random.js";
import { type Resolver, settleOptions } from "../resolver.js";
import {
  type Batch,
  FEATURE_COUNT,
  recurrentOptionsSchema,
  recurrentRanker,
  scorerWeights,
  tokensOf,
  TRAINING_DEFAULTS,
  WORD_UNITS,
} from "./recurrent.js";

const NAME = "yin-2018";

const SIDES = ["before", "after"];

/** As in the authors' code. */
const CANDIDATE_WORDS = 8;
const ATTENTION_HEADS = 2;

function weights(units: number, random: Random): NamedEntry[] {
  return [
    ...[...SIDES, "candidate"].flatMap((name) => lstmWeights(name, WORD_UNITS, units, random)),
    ...SIDES.flatMap((side) =>
      scorerWeights(`${side}.attention`, [units, units, ATTENTION_HEADS], random),
    ),
    ...denseWeights("candidate.attention", units, 1, random),
    drawn("guide", 2 * units, 1, random),
    ...scorerWeights("scorer", [3 * units + FEATURE_COUNT, 2 * units, 2 * units, 1], random),
  ];
}

/** [zeros, 2 * units]: for each side, the sum of what its heads attend to. */
function encodeZeros(batch: Batch): Matrix {
  const sides = batch.aroundGap().map((states, side) => {
    const logits = batch.score(`${SIDES[side]}.attention`, states.rows);
    return range(ATTENTION_HEADS)
      .map((head) => batch.pool(states, logits.slice([0, head], [-1, 1])))
      .reduce((total, pooled) => total.add(pooled));
  });
  return batch.join(sides);
}

/** [pairs, units]. `zeros` has a row for each pair. */
function encodeCandidates(batch: Batch, zeros: Matrix): Matrix {
  const { pass } = batch;
  const states = batch.read("candidate", (problem) =>
    problem.candidates.map(({ sentence, start, end }) =>
      tokensOf(problem, sentence).slice(start, end).slice(-CANDIDATE_WORDS),
    ),
  );
  const guide = batch.repeat(matMul(pass.tensorFlow, zeros, pass.weights.guide!), states.lengths);
  const logits = dense(pass, "candidate.attention", states.rows).add<Matrix>(guide).tanh();
  return batch.pool(states, logits);
}

function scores(batch: Batch): Matrix {
  const zeros = batch.repeat(encodeZeros(batch));
  const pairs = batch.join([zeros, encodeCandidates(batch, zeros), batch.features()]);
  return batch.score("scorer", pairs);
}

export function yin2018(given: JsonObject): Resolver {
  const defaults = { ...TRAINING_DEFAULTS, units: 50, embeddings: defaultEncoder() };
  const settled = settleOptions(NAME, recurrentOptionsSchema, defaults, given);
  const { units } = settled.options;
  return recurrentRanker(NAME, settled, { weights: (random) => weights(units, random), scores });
}
