import { sum } from "./collections.js";

export function logSoftmax(scores: readonly number[]): number[] {
  const largest = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  const normaliser = largest + Math.log(sum(scores.map((score) => Math.exp(score - largest))));
  return scores.map((score) => score - normaliser);
}

export function softmax(scores: readonly number[]): number[] {
  return logSoftmax(scores).map(Math.exp);
}
