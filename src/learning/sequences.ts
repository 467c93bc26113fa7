/** Sequences of rows that lie end to end in one matrix. None may be empty. */
import type { Tensor } from "@tensorflow/tfjs";
import { softmax } from "../support/softmax.js";
import type { Matrix } from "./kernels.js";
import type { TensorFlow } from "./tensorflow.js";

/** Maximum, minimum, mean and self-attentive. */
export const POOLINGS = 4;

/** Each sequence's first row. */
export function startsOf(lengths: readonly number[]): number[] {
  let next = 0;
  return lengths.map((length) => (next += length) - length);
}

/**
 * [sequences, 4 * width]: each sequence pooled in four ways, the last by a softmax over its rows'
 * `logits`. Written out, since tensor operations would need padding and a mask for each way.
 */
export function poolSequences(
  { tf }: TensorFlow,
  states: Matrix,
  logits: Matrix,
  lengths: readonly number[],
): Matrix {
  const [width, starts] = [states.shape[1], startsOf(lengths)];
  return tf.customGrad(() => {
    const [values, raw] = [states.dataSync() as Float32Array, logits.dataSync() as Float32Array];
    const shares = Float32Array.from(
      starts.flatMap((start, at) => softmax([...raw.subarray(start, start + lengths[at]!)])),
    );
    const pooled = new Float32Array(lengths.length * POOLINGS * width);
    // For the maximum and the minimum, the index in `values` that each was taken from.
    const sources = new Int32Array(pooled.length);
    starts.forEach((start, at) => {
      const length = lengths[at]!;
      for (let unit = 0; unit < width; unit++) {
        let highest = start * width + unit;
        let lowest = highest;
        let total = 0;
        let weighted = 0;
        for (let row = start; row < start + length; row++) {
          const index = row * width + unit;
          if (values[index]! > values[highest]!) highest = index;
          if (values[index]! < values[lowest]!) lowest = index;
          total += values[index]!;
          weighted += shares[row]! * values[index]!;
        }
        const place = at * POOLINGS * width + unit;
        pooled[place] = values[(sources[place] = highest)]!;
        pooled[place + width] = values[(sources[place + width] = lowest)]!;
        pooled[place + 2 * width] = total / length;
        pooled[place + 3 * width] = weighted;
      }
    });

    const gradFunc = (gradient: Tensor): Matrix[] => {
      const ofPooled = gradient.dataSync() as Float32Array;
      const [ofStates, ofLogits] = [new Float32Array(values.length), new Float32Array(raw.length)];
      starts.forEach((start, at) => {
        const [length, first] = [lengths[at]!, at * POOLINGS * width];
        for (let place = first; place < first + 2 * width; place++) {
          ofStates[sources[place]!]! += ofPooled[place]!;
        }
        for (let row = start; row < start + length; row++) {
          let ofShare = 0;
          for (let unit = 0; unit < width; unit++) {
            const index = row * width + unit;
            const last = first + 3 * width + unit;
            ofStates[index]! += ofPooled[last - width]! / length + ofPooled[last]! * shares[row]!;
            ofShare += ofPooled[last]! * (values[index]! - pooled[last]!);
          }
          ofLogits[row] = shares[row]! * ofShare;
        }
      });
      return [tf.tensor2d(ofStates, states.shape), tf.tensor2d(ofLogits, logits.shape)];
    };
    return { value: tf.tensor2d(pooled, [lengths.length, POOLINGS * width]), gradFunc };
  })(states, logits);
}
