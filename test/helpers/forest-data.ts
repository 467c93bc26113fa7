import { Random } from "../../src/support/random.js";

/**
 * Rows like a resolver's: by turns a real number, a count and a flag. The label depends, with
 * noise and interactions, on the first nine columns only.
 */
export function syntheticExamples(count, columns, seed) {
  const random = new Random(seed);
  const normal = () =>
    Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  const kinds = [normal, () => random.below(10), () => Number(random.next() < 0.3)];
  const rows = new Float32Array(count * columns).map((_, cell) => kinds[(cell % columns) % 3]());
  const labels = new Uint8Array(count).map((_, row) => {
    const [a, b, c, d, e, f, g, h, i] = rows.subarray(row * columns);
    const score = a + 0.3 * (b - 4.5) + 2 * d * (c - 0.3) + (e > 6 && f ? 2 : 0) + Math.abs(g);
    return Number(score + (h < 3 ? i : -i) + 0.7 * normal() > 0.8);
  });
  return { rows, columns, labels };
}

export const rowsOf = ({ rows, columns, labels }) =>
  Array.from(labels, (_, row) => rows.subarray(row * columns, (row + 1) * columns));

/** The chance that a positive scores above a negative, with a tie counting a half. */
export function areaUnderCurve(scores, labels) {
  const tallies = new Map();
  scores.forEach((score, row) => {
    if (!tallies.has(score)) tallies.set(score, [0, 0]);
    tallies.get(score)[labels[row]]++;
  });
  let [wins, below] = [0, 0];
  for (const [, [negatives, positives]] of [...tallies].sort(([a], [b]) => a - b)) {
    wins += positives * (below + negatives / 2);
    below += negatives;
  }
  return wins / (below * (labels.length - below));
}
