/** Encodes windows, and averages the states of each of their ranges. */
import { sum } from "../support/collections.js";
import { type Bert, packByLength } from "./bert.js";
import { pieceLimit } from "./checkpoint.js";
import type { Encoder } from "./encoder.js";
import { encodeHalves } from "./half.js";
import { segmentsOf, stitch } from "./segments.js";
import type { PieceRange, Window } from "./windows.js";

/** A window, and where its rows go: from `firstRow` on, in each layer's [rows, width] halves. */
export interface PoolingJob {
  readonly window: Window;
  readonly firstRow: number;
  readonly layers: ReadonlyMap<number, Uint16Array>;
}

function average(states: Float32Array, [start, end]: PieceRange, into: Float32Array): void {
  const width = into.length;
  into.set(states.subarray(start * width, (start + 1) * width));
  if (end - start === 1) return;
  for (let offset = (start + 1) * width; offset < end * width; offset += width) {
    for (let unit = 0; unit < width; unit++) into[unit]! += states[offset + unit]!;
  }
  for (let unit = 0; unit < width; unit++) into[unit]! /= end - start;
}

export async function poolWindows(
  bert: Bert,
  { config }: Encoder,
  jobs: readonly PoolingJob[],
  advance: (pieces: number) => Promise<void>,
): Promise<void> {
  const width = config.hidden_size;
  const vector = new Float32Array(width);
  for (const call of packByLength(jobs.map(({ window }) => window.pieces.length))) {
    const members = call.map((index) => jobs[index]!);
    const segments = members.map(({ window }) => segmentsOf(window.pieces, pieceLimit(config)));
    const secondFrom = members.flatMap(({ window }, member) =>
      segments[member]!.map(({ offset }) => window.secondFrom && window.secondFrom - offset),
    );
    const sequences = segments.flat().map(({ pieces }) => pieces);
    const states = await bert.run(sequences, secondFrom);
    members.forEach(({ window, firstRow, layers }, member) => {
      const own = states.splice(0, segments[member]!.length);
      for (const [layer, halves] of layers) {
        const ofLayer = own.map((segment) => segment[layer - 1]!);
        const whole = stitch(segments[member]!, ofLayer, width);
        window.ranges.forEach((pieces, row) => {
          average(whole, pieces, vector);
          encodeHalves(vector, halves, (firstRow + row) * width);
        });
      }
    });
    await advance(sum(members.map(({ window }) => window.pieces.length)));
  }
}
