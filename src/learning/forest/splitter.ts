import type { Random } from "../../support/random.js";
import { type BinnedExamples, BINS } from "./bins.js";

/** Rows in `leftBin` or below go left; the others are in `rightBin` or above. */
export interface Split {
  readonly feature: number;
  readonly leftBin: number;
  readonly rightBin: number;
  /** The fall in Gini impurity, times the node's weight. */
  readonly gain: number;
}

export interface Growth {
  /** Whether a tree gets a bootstrap sample, and not each row once. True by default. */
  readonly bagged?: boolean;
  /** The least weight that a split may leave on either side. 1 by default. */
  readonly minimumLeaf?: number;
}

/** Finds the splits of one tree, on its own sample. */
export class Splitter {
  /** The rows that were drawn. A node owns a range of them, which `partition` reorders. */
  readonly rows: Int32Array;
  /** The weight of each class in the node last given to `enter`. */
  negatives = 0;
  positives = 0;

  readonly #examples: BinnedExamples;
  readonly #random: Random;
  readonly #minimumLeaf: number;
  readonly #features: Int32Array;
  /** In step with `rows`: how often the row was drawn, doubled, plus its label. */
  readonly #codes: Int32Array;
  /** The weight at `2 * bin + label`. All zero between calls. */
  readonly #histogram = new Int32Array(2 * BINS);
  /** One bit a bin. Most nodes are small, and this spares them a walk over empty bins. */
  readonly #occupied = new Int32Array(BINS / 32);
  #start = 0;
  #end = 0;
  #best: Split | undefined;

  constructor(
    examples: BinnedExamples,
    random: Random,
    { bagged = true, minimumLeaf = 1 }: Growth,
  ) {
    const { labels, columns } = examples;
    const draws = new Int32Array(labels.length);
    for (let draw = 0; draw < labels.length; draw++)
      draws[bagged ? random.below(labels.length) : draw]!++;
    const drawn: number[] = [];
    for (let row = 0; row < labels.length; row++) if (draws[row]! > 0) drawn.push(row);
    this.rows = new Int32Array(drawn);
    this.#codes = this.rows.map((row) => 2 * draws[row]! + labels[row]!);
    this.#features = Int32Array.from({ length: columns }, (_, feature) => feature);
    this.#examples = examples;
    this.#random = random;
    this.#minimumLeaf = minimumLeaf;
  }

  enter(start: number, end: number): void {
    const codes = this.#codes;
    let weight = 0;
    let positives = 0;
    for (let index = start; index < end; index++) {
      const code = codes[index]!;
      weight += code >> 1;
      positives += (code >> 1) * (code & 1);
    }
    this.#start = start;
    this.#end = end;
    this.negatives = weight - positives;
    this.positives = positives;
  }

  /** The best split among `count` random features. It draws more while all are constant here. */
  bestSplit(count: number): Split | undefined {
    const features = this.#features;
    this.#best = undefined;
    for (let drawn = 0; drawn < features.length && (drawn < count || !this.#best); drawn++) {
      const pick = drawn + this.#random.below(features.length - drawn);
      const feature = features[pick]!;
      features[pick] = features[drawn]!;
      features[drawn] = feature;
      this.#fillHistogram(feature);
      this.#scanHistogram(feature);
    }
    return this.#best;
  }

  /** Moves the rows that go left to the front of the node, and returns where the rest begin. */
  partition({ feature, leftBin }: Split): number {
    const { bins, labels } = this.#examples;
    const rows = this.rows;
    const codes = this.#codes;
    const offset = feature * labels.length;
    let middle = this.#start;
    for (let index = middle, end = this.#end; index < end; index++) {
      const row = rows[index]!;
      if (bins[offset + row]! > leftBin) continue;
      const code = codes[index]!;
      rows[index] = rows[middle]!;
      codes[index] = codes[middle]!;
      rows[middle] = row;
      codes[middle++] = code;
    }
    return middle;
  }

  #fillHistogram(feature: number): void {
    const { bins, labels } = this.#examples;
    const rows = this.rows;
    const codes = this.#codes;
    const histogram = this.#histogram;
    const occupied = this.#occupied;
    const offset = feature * labels.length;
    for (let index = this.#start, end = this.#end; index < end; index++) {
      const bin = bins[offset + rows[index]!]!;
      const code = codes[index]!;
      histogram[2 * bin + (code & 1)]! += code >> 1;
      occupied[bin >> 5]! |= 1 << (bin & 31);
    }
  }

  /** Tries a cut before each occupied bin, and leaves the histogram empty. */
  #scanHistogram(feature: number): void {
    const histogram = this.#histogram;
    const occupied = this.#occupied;
    const { positives } = this;
    const weight = positives + this.negatives;
    let bestGain = this.#best?.gain ?? -1;
    let leftBin = -1;
    let rightBin = -1;
    let previous = -1;
    let leftWeight = 0;
    let leftPositives = 0;
    for (let word = 0; word < occupied.length; word++) {
      for (let bits = occupied[word]!; bits !== 0; bits &= bits - 1) {
        const bin = 32 * word + 31 - Math.clz32(bits & -bits);
        if (Math.min(leftWeight, weight - leftWeight) >= this.#minimumLeaf) {
          // With two classes, the fall in Gini impurity reduces to this one fraction.
          const excess = leftPositives * weight - positives * leftWeight;
          const gain = (2 * excess * excess) / (weight * leftWeight * (weight - leftWeight));
          if (gain > bestGain) {
            bestGain = gain;
            leftBin = previous;
            rightBin = bin;
          }
        }
        leftPositives += histogram[2 * bin + 1]!;
        leftWeight += histogram[2 * bin]! + histogram[2 * bin + 1]!;
        histogram[2 * bin] = histogram[2 * bin + 1] = 0;
        previous = bin;
      }
      occupied[word] = 0;
    }
    if (leftBin >= 0) this.#best = { feature, leftBin, rightBin, gain: bestGain };
  }
}
