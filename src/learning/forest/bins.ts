import { startTask, type WorkOptions } from "../../support/progress.js";

/** A table of examples with a label of 0 or 1 each. */
export interface Examples {
  /** Row after row. */
  readonly rows: Float32Array;
  readonly columns: number;
  readonly labels: Uint8Array;
}

/** As many as a byte can number. A column with no more distinct values loses nothing. */
export const BINS = 256;

/** Examples whose values are replaced by bin numbers, in memory that threads share. */
export interface BinnedExamples {
  /** Column after column, since a split reads one column at a time. */
  readonly bins: Uint8Array;
  readonly columns: number;
  readonly labels: Uint8Array;
  /** The least and greatest value in each bin, at `column * BINS + bin`. */
  readonly lowest: Float32Array;
  readonly highest: Float32Array;
}

/** Cuts sorted values into bins of about equal size, never between equal values. */
function binBounds(sorted: Float32Array): { lowest: number[]; highest: number[] } {
  let distinctLeft = 1;
  for (let index = 1; index < sorted.length; index++) {
    if (sorted[index] !== sorted[index - 1]) distinctLeft++;
  }
  const [lowest, highest]: [number[], number[]] = [[], []];
  let start = 0;
  for (let end = 1; end <= sorted.length; end++) {
    if (end < sorted.length && sorted[end] === sorted[end - 1]) continue;
    const binsLeft = BINS - lowest.length;
    if (distinctLeft-- > binsLeft && end - start < (sorted.length - start) / binsLeft) continue;
    lowest.push(sorted[start]!);
    highest.push(sorted[end - 1]!);
    start = end;
  }
  return { lowest, highest };
}

function binOf(value: number, highest: readonly number[]): number {
  let low = 0;
  let high = highest.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (value > highest[middle]!) low = middle + 1;
    else high = middle;
  }
  return low;
}

export async function binExamples(
  { rows, columns, labels }: Examples,
  options: WorkOptions,
): Promise<BinnedExamples> {
  const count = labels.length;
  const bins = new Uint8Array(new SharedArrayBuffer(count * columns));
  const lowest = new Float32Array(columns * BINS);
  const highest = new Float32Array(columns * BINS);
  const values = new Float32Array(count);
  const step = startTask("binning", columns, "features", options);
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < count; row++) values[row] = rows[row * columns + column]!;
    const bounds = binBounds(values.toSorted());
    lowest.set(bounds.lowest, column * BINS);
    highest.set(bounds.highest, column * BINS);
    for (let row = 0; row < count; row++) {
      bins[column * count + row] = binOf(values[row]!, bounds.highest);
    }
    await step();
  }
  return { bins, columns, labels, lowest, highest };
}
