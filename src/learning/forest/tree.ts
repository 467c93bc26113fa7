import { Random } from "../../support/random.js";
import { type BinnedExamples, BINS } from "./bins.js";
import { type Growth, Splitter } from "./splitter.js";

export const LEAF = -1;

/** Nodes in preorder, so a node's left child is the next one. */
export interface Tree {
  /** The feature that a node tests, or `LEAF`. */
  readonly features: Int32Array;
  /** The greatest value that goes left; in a leaf, the share of label 1. */
  readonly values: Float64Array;
  readonly rightChildren: Int32Array;
}

export interface GrownTree {
  readonly tree: Tree;
  /** The impurity that each feature removed. */
  readonly gains: Float64Array;
}

/** What all trees of a forest have in common. */
export interface TreePlan extends Growth {
  readonly examples: BinnedExamples;
  readonly featuresPerSplit: number;
}

/** Grows a tree until each leaf is pure, or its rows are alike or too few to split. */
export function growTree(
  { examples, featuresPerSplit, ...growth }: TreePlan,
  seed: number,
): GrownTree {
  const splitter = new Splitter(examples, new Random(seed), growth);
  const gains = new Float64Array(examples.columns);
  const [features, values, rightChildren]: [number[], number[], number[]] = [[], [], []];
  const pending = [{ start: 0, end: splitter.rows.length, rightOf: -1 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { start, end, rightOf } = next;
    const node = features.length;
    if (rightOf >= 0) rightChildren[rightOf] = node;
    rightChildren.push(0);
    splitter.enter(start, end);
    const { positives, negatives } = splitter;
    const split = positives && negatives ? splitter.bestSplit(featuresPerSplit) : undefined;
    if (!split) {
      features.push(LEAF);
      values.push(positives / (positives + negatives));
      continue;
    }
    const { feature, leftBin, rightBin, gain } = split;
    const offset = feature * BINS;
    features.push(feature);
    values.push((examples.highest[offset + leftBin]! + examples.lowest[offset + rightBin]!) / 2);
    gains[feature]! += gain;
    const middle = splitter.partition(split);
    pending.push({ start: middle, end, rightOf: node }, { start, end: middle, rightOf: -1 });
  }
  return { tree: packTree({ features, values, rightChildren }), gains };
}

export function packTree(lists: Record<keyof Tree, readonly number[]>): Tree {
  return {
    features: new Int32Array(lists.features),
    values: new Float64Array(lists.values),
    rightChildren: new Int32Array(lists.rightChildren),
  };
}

export function treeProbability(tree: Tree, row: ArrayLike<number>): number {
  const { features, values, rightChildren } = tree;
  let node = 0;
  for (let feature = features[0]!; feature !== LEAF; feature = features[node]!) {
    // Training saw the values in single precision.
    node = Math.fround(row[feature]!) <= values[node]! ? node + 1 : rightChildren[node]!;
  }
  return values[node]!;
}
