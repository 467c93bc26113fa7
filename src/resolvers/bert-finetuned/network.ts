/** Windows through the trained blocks, and a linear score for each <zero, candidate> pair. */
import type { Encoder } from "../../encoder/encoder.js";
import type { PieceStates, SegmentedWindow } from "../../encoder/piece-states.js";
import type { Pretrained } from "../../encoder/pretrained.js";
import { gatherRows, matMul } from "../../learning/differentiable.js";
import type { Matrix } from "../../learning/kernels.js";
import { drop, joined, type Pass } from "../../learning/network-parts.js";
import { embed, runBlocks } from "../../learning/transformer.js";
import { range } from "../../support/collections.js";
import type { Problem } from "../resolver.js";

export const SCORER = "scorer";

export interface Source {
  readonly encoder: Encoder;
  readonly pretrained: Pretrained;
  /** The trained blocks, in order. */
  readonly blocks: readonly number[];
  /** Holds the layer below them, unless they start at the first. */
  readonly states: PieceStates;
}

/** The top block's states of the wanted rows, where the windows' rows are counted end to end. */
function encodeWindows(
  pass: Pass,
  { encoder: { config }, pretrained, blocks, states }: Source,
  windows: readonly SegmentedWindow[],
  wanted: readonly number[],
): Matrix {
  const sequences = windows.flatMap(({ segments }) => segments.map(({ pieces }) => pieces));
  const cached = (): Matrix => {
    const parts: Float32Array[] = [];
    for (const window of windows) states.read(window, (values) => parts.push(values));
    return pass.tensorFlow.tf.tensor2d(joined(parts), [
      sequences.flat().length,
      config.hidden_size,
    ]);
  };
  return runBlocks(pass, config, blocks, {
    states: blocks[0] === 1 ? embed(pass.tensorFlow, pretrained, config, sequences) : cached(),
    lengths: sequences.map(({ length }) => length),
    wanted: Int32Array.from(wanted),
  });
}

/** [lists, rows]: the matrix that averages each list of rows. */
function averaging(lists: readonly (readonly number[])[], rows: readonly number[]): Float32Array {
  const columnOf = new Map(rows.map((row, column) => [row, column]));
  const matrix = new Float32Array(lists.length * rows.length);
  lists.forEach((list, at) => {
    for (const row of list) matrix[at * rows.length + columnOf.get(row)!] = 1 / list.length;
  });
  return matrix;
}

/** Each group's problems share a window, which is encoded once for all of them. */
export function scores(
  pass: Pass,
  source: Source,
  groups: readonly (readonly Problem[])[],
): Matrix {
  const { tensorFlow, weights } = pass;
  const windows = groups.map((group) => source.states.placementOf(group[0]!.zero).window);
  const lists: number[][] = [];
  const [candidates, before, after]: [number[], number[], number[]] = [[], [], []];
  let firstRow = 0;
  windows.forEach(({ rows, rowCount }, at) => {
    for (const { zero } of groups[at]!) {
      const first = lists.length;
      for (const pieces of source.states.placementOf(zero).ranges) {
        lists.push(rows.slice(...pieces).map((row) => firstRow + row));
      }
      for (const candidate of range(first + 2, lists.length)) {
        candidates.push(candidate);
        before.push(first);
        after.push(first + 1);
      }
    }
    firstRow += rowCount;
  });

  const wanted = [...new Set(lists.flat())];
  const means = tensorFlow.tf.tensor2d(averaging(lists, wanted), [lists.length, wanted.length]);
  const vectors = matMul(tensorFlow, means, encodeWindows(pass, source, windows, wanted));
  const pick = (rows: number[]): Matrix => gatherRows(tensorFlow, vectors, Int32Array.from(rows));
  const candidate = pick(candidates);
  // The zero enters through products: on its own it would add the same to all its candidates.
  const products = [before, after].map((side) => candidate.mul<Matrix>(pick(side)));
  const pairs = tensorFlow.tf.concat([candidate, ...products], 1);
  return matMul(tensorFlow, drop(pass, pairs), weights[SCORER]!);
}
