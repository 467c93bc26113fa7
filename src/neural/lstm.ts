/**
 * LSTMs over many sequences at once, which lie end to end without padding.
 *
 * TensorFlow does the products, the inputs' all in one. The gates and their way back are plain
 * loops: as tensor operations they would be some fifty small calls for each step in time.
 */
import type { Tensor } from "@tensorflow/tfjs";
import { range } from "es-toolkit";
import type { Random } from "../support/random.js";
import { dense, type Pass, startsOf } from "./differentiable.js";
import { drawn, filled, type NamedEntry } from "./initialisers.js";
import type { Matrix } from "./kernels.js";
import type { TensorFlow } from "./tensorflow.js";

const DIRECTIONS = ["forward", "backward"] as const;
type Direction = (typeof DIRECTIONS)[number];

/** Input, forget, output, and the new content. */
export const GATES = 4;

const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));
const tanh = (value: number): number => 2 * sigmoid(2 * value) - 1;

/** For each step in time, the row of every sequence that lasts so long, the longest first. */
function rowsByTime(lengths: readonly number[], direction: Direction): number[][] {
  const starts = startsOf(lengths);
  const order = range(0, lengths.length).sort((a, b) => lengths[b]! - lengths[a]!);
  return range(0, lengths[order[0]!]!).map((time) =>
    order
      .filter((at) => lengths[at]! > time)
      .map((at) => starts[at]! + (direction === "forward" ? time : lengths[at]! - 1 - time)),
  );
}

/** What the way back needs. Each has a row for each of the input's. */
interface Trace {
  readonly gates: Float32Array;
  readonly states: Float32Array;
  readonly squashed: Float32Array;
  readonly cellsBefore: Float32Array;
  readonly statesBefore: Float32Array;
}

/** `matrix` times the given rows of `values`, as plain numbers. */
function timesRows(
  { tf, kernels }: TensorFlow,
  values: Float32Array,
  rows: readonly number[],
  matrix: Matrix,
): Float32Array {
  const width = matrix.shape[0];
  const picked = new Float32Array(rows.length * width);
  rows.forEach((row, at) =>
    picked.set(values.subarray(row * width, (row + 1) * width), at * width),
  );
  // A typed array must not be what `tidy` returns: it would look through every element for tensors.
  const product = tf.tidy(() =>
    kernels.multiply(tf.tensor2d(picked, [rows.length, width]), matrix),
  );
  const numbers = product.dataSync() as Float32Array;
  product.dispose();
  return numbers;
}

function run(tensorFlow: TensorFlow, input: Matrix, recurrent: Matrix, steps: number[][]): Trace {
  const units = recurrent.shape[0];
  const gates = new Float32Array(input.dataSync());
  const blank = (): Float32Array => new Float32Array(input.shape[0] * units);
  const [states, squashed, cellsBefore, statesBefore] = [blank(), blank(), blank(), blank()];
  steps.forEach((rows, time) => {
    const carried = timesRows(tensorFlow, statesBefore, rows, recurrent);
    rows.forEach((row, at) => {
      const [first, from, next] = [row * GATES * units, at * GATES * units, steps[time + 1]?.[at]];
      for (let unit = 0; unit < GATES * units; unit++) {
        const total = gates[first + unit]! + carried[from + unit]!;
        gates[first + unit] = unit < (GATES - 1) * units ? sigmoid(total) : tanh(total);
      }
      for (let unit = 0; unit < units; unit++) {
        const gate = first + unit;
        const own = row * units + unit;
        const cell =
          gates[gate + units]! * cellsBefore[own]! + gates[gate]! * gates[gate + 3 * units]!;
        squashed[own] = tanh(cell);
        states[own] = gates[gate + 2 * units]! * squashed[own]!;
        if (next === undefined) continue;
        cellsBefore[next * units + unit] = cell;
        statesBefore[next * units + unit] = states[own]!;
      }
    });
  });
  return { gates, states, squashed, cellsBefore, statesBefore };
}

/** The gradient of the gates' totals, given that of the states. */
function runBack(
  tensorFlow: TensorFlow,
  { gates, squashed, cellsBefore }: Trace,
  gradient: Matrix,
  transposed: Matrix,
  steps: number[][],
): Float32Array {
  const [units, ofStates] = [gradient.shape[1], gradient.dataSync() as Float32Array];
  const ofGates = new Float32Array(gates.length);
  const ofCells = new Float32Array(steps[0]!.length * units);
  const carried = new Float32Array(ofCells.length);
  for (const rows of steps.toReversed()) {
    rows.forEach((row, at) => {
      for (let unit = 0; unit < units; unit++) {
        const gate = row * GATES * units + unit;
        const own = row * units + unit;
        const slot = at * units + unit;
        const enter = gates[gate]!;
        const keep = gates[gate + units]!;
        const show = gates[gate + 2 * units]!;
        const content = gates[gate + 3 * units]!;
        const ofState = ofStates[own]! + carried[slot]!;
        const ofCell = ofCells[slot]! + ofState * show * (1 - squashed[own]! * squashed[own]!);
        ofGates[gate] = ofCell * content * enter * (1 - enter);
        ofGates[gate + units] = ofCell * cellsBefore[own]! * keep * (1 - keep);
        ofGates[gate + 2 * units] = ofState * squashed[own]! * show * (1 - show);
        ofGates[gate + 3 * units] = ofCell * enter * (1 - content * content);
        ofCells[slot] = ofCell * keep;
      }
    });
    carried.set(timesRows(tensorFlow, ofGates, rows, transposed));
  }
  return ofGates;
}

/** [rows, units], from the input's share of each gate, [rows, 4 * units]. */
function lstm(tensorFlow: TensorFlow, input: Matrix, recurrent: Matrix, steps: number[][]): Matrix {
  const { tf, kernels } = tensorFlow;
  const shape: [number, number] = [input.shape[0], recurrent.shape[0]];
  return tf.customGrad((_input, _recurrent, save) => {
    (save as (tensors: Tensor[]) => void)([recurrent]);
    const trace = run(tensorFlow, input, recurrent, steps);
    return {
      value: tf.tensor2d(trace.states, shape),
      gradFunc(gradient: Matrix, [saved]: Tensor[]) {
        const found = runBack(tensorFlow, trace, gradient, saved!.transpose(), steps);
        const ofGates = tf.tensor2d(found, input.shape);
        return [ofGates, kernels.multiply(tf.tensor2d(trace.statesBefore, shape), ofGates, "a")];
      },
    };
  })(input, recurrent);
}

/** The forget gate starts open (Jozefowicz et al. 2015). */
export function biLstmWeights(
  name: string,
  inputs: number,
  units: number,
  random: Random,
): NamedEntry[] {
  return DIRECTIONS.flatMap((direction) => {
    const bias = filled(`${name}.${direction}.bias`, 1, GATES * units);
    bias[1].values.fill(1, units, 2 * units);
    return [
      drawn(`${name}.${direction}.weight`, inputs, GATES * units, random),
      drawn(`${name}.${direction}.recurrent`, units, GATES * units, random),
      bias,
    ];
  });
}

/**
 * [rows, 2 * units]. `project` applies the dense layer of the given name to the input, which lets a
 * caller do the part that many sequences share only once. `recur` runs one direction.
 */
export function biLstm(
  { tensorFlow, weights }: Pass,
  name: string,
  lengths: readonly number[],
  project: (layer: string) => Matrix,
  recur: typeof lstm = lstm,
): Matrix {
  const halves = DIRECTIONS.map((direction) => {
    const [layer, steps] = [`${name}.${direction}`, rowsByTime(lengths, direction)];
    return recur(tensorFlow, project(layer), weights[`${layer}.recurrent`]!, steps);
  });
  return tensorFlow.tf.concat(halves, 1);
}

export function lstmWeights(...layer: Parameters<typeof biLstmWeights>): NamedEntry[] {
  return biLstmWeights(...layer).filter(([name]) => name.startsWith(`${layer[0]}.forward.`));
}

/** [rows, units]: one direction alone, from each sequence's first row to its last. */
export function forwardLstm(
  pass: Pass,
  name: string,
  lengths: readonly number[],
  input: Matrix,
): Matrix {
  const [layer, steps] = [`${name}.forward`, rowsByTime(lengths, "forward")];
  const recurrent = pass.weights[`${layer}.recurrent`]!;
  return lstm(pass.tensorFlow, dense(pass, layer, input), recurrent, steps);
}
