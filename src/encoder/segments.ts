/**
 * A window longer than the model allows is encoded as overlapping segments, and each piece takes
 * its state from the segment where it has the most context. No zero or candidate is cut off.
 */
import { range } from "../support/collections.js";

export interface Segment {
  /** The segment's input, between the window's own [CLS] and final [SEP]. */
  readonly pieces: readonly number[];
  /** The window index of the segment's first piece. */
  readonly offset: number;
  /** The window's pieces that take their states from this segment. */
  readonly owns: readonly [start: number, end: number];
}

export function segmentsOf(pieces: readonly number[], limit: number): Segment[] {
  const excess = pieces.length - limit;
  if (excess <= 0) return [{ pieces, offset: 0, owns: [0, pieces.length] }];
  const steps = Math.ceil(excess / (limit / 2));
  const offsets = range(0, steps + 1).map((step) => Math.round((excess * step) / steps));
  const borders = offsets.slice(1).map((offset, index) => (offset + offsets[index]! + limit) >> 1);
  return offsets.map((offset, index) => ({
    pieces: [pieces[0]!, ...pieces.slice(offset + 1, offset + limit - 1), pieces.at(-1)!],
    offset,
    owns: [borders[index - 1] ?? 0, borders[index] ?? pieces.length],
  }));
}

/** One layer's states for the whole window, from that layer's states for each segment. */
export function stitch(
  segments: readonly Segment[],
  states: readonly Float32Array[],
  width: number,
): Float32Array {
  if (segments.length === 1) return states[0]!;
  const whole = new Float32Array(segments.at(-1)!.owns[1] * width);
  segments.forEach(({ offset, owns: [start, end] }, index) => {
    const owned = states[index]!.subarray((start - offset) * width, (end - offset) * width);
    whole.set(owned, start * width);
  });
  return whole;
}
