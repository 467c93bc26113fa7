/**
 * A random forest for two classes (Breiman 2001): fully grown Gini trees on bootstrap samples,
 * with the features drawn afresh at each split. Values are binned once, so a split is found from a
 * histogram and not by sorting.
 */
import { range, sum } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import type { WorkOptions } from "../../support/progress.js";
import { Random } from "../../support/random.js";
import { threadCount } from "../../support/threads.js";
import { binExamples, type Examples } from "./bins.js";
import { growTrees } from "./pool.js";
import type { Growth } from "./splitter.js";
import { type Tree, treeProbability } from "./tree.js";

export type { Examples };

export interface Forest {
  readonly columns: number;
  readonly trees: readonly Tree[];
  /** Each column's share of the fall in impurity. They sum to 1, unless no tree has a split. */
  readonly importances: readonly number[];
}

export interface ForestOptions extends WorkOptions, Growth {
  readonly trees: number;
  /** More than there are columns means all of them. */
  readonly featuresPerSplit: number;
  readonly seed: number;
  /** It changes the time and never the trees. By default `PRODROP_THREADS`, or every core. */
  readonly threads?: number;
}

/** Below this many rows times trees, starting threads takes longer than they save. */
const WORTH_THREADS = 200_000;

function requireCounts(counts: Record<string, number>): void {
  for (const [name, value] of Object.entries(counts)) {
    if (Number.isInteger(value) && value >= 1) continue;
    throw new InputError(`${name} must be a whole number from 1 up, not ${value}`);
  }
}

function checkExamples({ rows, columns, labels }: Examples): void {
  if (labels.length === 0) throw new InputError("a forest needs at least one example");
  if (rows.length !== labels.length * columns) {
    throw new InputError(`${rows.length} values do not make ${labels.length} rows of ${columns}`);
  }
  const row = labels.findIndex((label) => label !== 0 && label !== 1);
  if (row >= 0) throw new InputError(`row ${row}: the label is ${labels[row]}, not 0 or 1`);
  const cell = rows.findIndex((value) => !Number.isFinite(value));
  if (cell >= 0) {
    const place = `row ${Math.floor(cell / columns)}, column ${cell % columns}`;
    throw new InputError(`${place}: ${rows[cell]} is not a finite number`);
  }
}

function shares(values: ArrayLike<number> & Iterable<number>): number[] {
  const total = sum(values) || 1;
  return Array.from(values, (value) => value / total);
}

export async function trainForest(examples: Examples, options: ForestOptions): Promise<Forest> {
  const { columns, labels } = examples;
  const { trees, featuresPerSplit, seed, bagged, minimumLeaf = 1 } = options;
  const threads = options.threads ?? (labels.length * trees < WORTH_THREADS ? 1 : threadCount());
  requireCounts({ columns, trees, featuresPerSplit, minimumLeaf, threads });
  checkExamples(examples);

  const random = new Random(seed);
  const seeds = range(0, trees).map(() => random.bits());
  const plan = {
    examples: await binExamples(examples, options),
    featuresPerSplit,
    bagged,
    minimumLeaf,
  };
  const grown = await growTrees(plan, seeds, Math.min(threads, trees), options);
  const byTree = grown.map(({ gains }) => shares(gains));
  const totals = range(0, columns).map((column) => sum(byTree.map((gains) => gains[column]!)));
  return { columns, trees: grown.map(({ tree }) => tree), importances: shares(totals) };
}

/** The probability of label 1: the mean of the leaves that the row reaches. */
export function forestProbability({ trees, columns }: Forest, row: ArrayLike<number>): number {
  if (row.length !== columns) {
    throw new InputError(`the forest takes rows of ${columns} values, not ${row.length}`);
  }
  let total = 0;
  for (const tree of trees) total += treeProbability(tree, row);
  return total / trees.length;
}
