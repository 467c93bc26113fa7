/**
 * The LSTM of lstm.ts in tensor operations, for wide layers over many rows. As plain arrays their
 * gates take hundreds of megabytes a batch, and V8 collects its whole heap after every 64.
 */
import type { Tensor } from "@tensorflow/tfjs";
import { chunk } from "es-toolkit";
import type { Matrix } from "./kernels.js";
import { GATES } from "./lstm.js";
import type { TensorFlow } from "./tensorflow.js";

/** One step in time, with a row for each sequence that lasts so long. */
type Step = [
  state: Matrix,
  cell: Matrix,
  squashed: Matrix,
  enter: Matrix,
  keep: Matrix,
  show: Matrix,
  content: Matrix,
];

/** The longest sequences come first, so these are the ones that go on. */
const firstRows = (matrix: Matrix, count: number): Matrix =>
  count === matrix.shape[0] ? matrix : matrix.slice(0, count);

function run(
  { tf, kernels }: TensorFlow,
  input: Matrix,
  recurrent: Matrix,
  times: readonly number[][],
): Step[] {
  const steps: Step[] = [];
  for (const rows of times) {
    const step = tf.tidy((): Step => {
      const [state, cell] = (steps.at(-1) ?? [])
        .slice(0, 2)
        .map((it) => firstRows(it, rows.length));
      const own = tf.gather(input, rows);
      const totals = state ? own.add<Matrix>(kernels.multiply(state, recurrent)) : own;
      const [enter, keep, show, content] = tf
        .split<Matrix>(totals, GATES, 1)
        .map((total, gate) => (gate < GATES - 1 ? total.sigmoid<Matrix>() : total.tanh<Matrix>()));
      const entered = enter!.mul<Matrix>(content!);
      const next = cell ? entered.add<Matrix>(keep!.mul(cell)) : entered;
      const squashed = next.tanh<Matrix>();
      return [show!.mul(squashed), next, squashed, enter!, keep!, show!, content!];
    });
    steps.push(step);
  }
  return steps;
}

/** For each step, the gradient of the gates' totals, given that of the states. */
function runBack(
  { tf, kernels }: TensorFlow,
  steps: readonly Step[],
  gradient: Matrix,
  transposed: Matrix,
  times: readonly number[][],
): Matrix[] {
  const one = tf.scalar(1);
  const plus = (all: Matrix, first?: Matrix): Matrix => {
    if (!first) return all;
    const ended = all.shape[0] - first.shape[0];
    return all.add(ended ? tf.concat([first, tf.zeros([ended, all.shape[1]])]) : first);
  };
  const ofGates: Matrix[] = [];
  let ofNextCell: Matrix | undefined;
  for (let time = steps.length - 1; time >= 0; time--) {
    const [state, , squashed, enter, keep, show, content] = steps[time]!;
    const [later, before] = [ofGates[time + 1], steps[time - 1]?.[1]];
    [ofGates[time], ofNextCell] = tf.tidy((): [Matrix, Matrix] => {
      const carried = later && kernels.multiply(later, transposed);
      const ofState = plus(tf.gather(gradient, times[time]!), carried);
      const shown = ofState.mul(state);
      const ofCell = plus(ofState.mul(show).sub(shown.mul(squashed)), ofNextCell);
      const ofContent = ofCell.mul(enter);
      const entered = ofContent.mul(content);
      const ofBefore = ofCell.mul<Matrix>(keep);
      const parts = [
        entered.mul(one.sub(enter)),
        before
          ? ofBefore.mul(firstRows(before, state.shape[0])).mul(one.sub(keep))
          : tf.zerosLike(keep),
        shown.mul(one.sub(show)),
        ofContent.sub(entered.mul(content)),
      ];
      return [tf.concat(parts as Matrix[], 1), ofBefore];
    });
  }
  return ofGates;
}

/** A `recur` for `biLstm`. */
export function wideLstm(
  tensorFlow: TensorFlow,
  input: Matrix,
  recurrent: Matrix,
  times: number[][],
): Matrix {
  const { tf, kernels } = tensorFlow;
  const places: number[] = new Array<number>(input.shape[0]);
  times.flat().forEach((row, place) => (places[row] = place));
  return tf.customGrad((_input, _recurrent, save) => {
    const steps = run(tensorFlow, input, recurrent, times);
    (save as (tensors: Tensor[]) => void)([recurrent, ...steps.flat()]);
    return {
      value: tf.gather(tf.concat(steps.map(([state]) => state)), places),
      gradFunc(gradient: Matrix, [weights, ...saved]: Tensor[]) {
        const kept = chunk(saved, steps[0]!.length) as Step[];
        const ofGates = tf.concat(runBack(tensorFlow, kept, gradient, weights!.transpose(), times));
        const statesBefore = times.map(({ length }, time) =>
          time === 0 ? tf.zerosLike(kept[0]![0]) : firstRows(kept[time - 1]![0], length),
        );
        return [
          tf.gather(ofGates, places),
          kernels.multiply(tf.concat(statesBefore), ofGates, "a"),
        ];
      },
    };
  })(input, recurrent);
}
