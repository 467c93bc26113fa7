/** Platt scaling: a logistic regression from a model's own probabilities to how often it is right. */
import { range, sum } from "../support/collections.js";

/** A bias, then a slope for each probability's logit. */
export type Calibration = readonly number[];

export interface Outcome {
  readonly probabilities: readonly number[];
  readonly right: boolean;
}

const ROUNDS = 200;
/** Holds a small dev set's calibration near to none at all. */
const PRIOR_WEIGHT = 2;

function termsOf(probabilities: readonly number[]): number[] {
  const clipped = probabilities.map((value) => Math.min(1 - 1e-4, Math.max(1e-4, value)));
  return [1, ...clipped.map((value) => Math.log(value / (1 - value)))];
}

function logistic(calibration: Calibration, terms: readonly number[]): number {
  return 1 / (1 + Math.exp(-sum(terms.map((term, at) => term * calibration[at]!))));
}

export function calibrated(calibration: Calibration, probabilities: readonly number[]): number {
  return logistic(calibration, termsOf(probabilities));
}

/** By coordinate descent, with steps that a bound on the curvature keeps safe. */
export function fitCalibration(outcomes: readonly Outcome[], inputs: number): Calibration {
  const prior = range(0, inputs + 1).map((at) => Number(at === 1));
  const weights = [...prior];
  const rows = outcomes.map(({ probabilities }) => termsOf(probabilities));
  for (let round = 0; round < ROUNDS * weights.length; round++) {
    const at = round % weights.length;
    let [slope, curvature] = [PRIOR_WEIGHT * (weights[at]! - prior[at]!), PRIOR_WEIGHT];
    rows.forEach((terms, row) => {
      slope += (logistic(weights, terms) - Number(outcomes[row]!.right)) * terms[at]!;
      curvature += terms[at]! ** 2 / 4;
    });
    weights[at]! -= slope / curvature;
  }
  return weights;
}
