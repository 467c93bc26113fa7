/** Two runs on the same zeros. It needs their records alone. */
import { formatNumber, type Table } from "../figures/table.js";
import { pairedDifference, type PairedDifference } from "../metrics/bootstrap.js";
import { type Scores, scoresOf } from "../metrics/resolution.js";
import { countPredictions, countsByDocument, isHit } from "../records/predictions.js";
import type { Run } from "../records/store.js";
import { InputError, unknownName } from "../support/errors.js";
import { labelRuns, versionOf, zeroId } from "./identity.js";
import { FEWEST_DOCUMENTS } from "./slices.js";
import { SAMPLE_WARNING } from "./tables.js";

export interface ComparedRun extends Scores {
  readonly id: string;
  readonly name: string;
  readonly setting: string;
  readonly hits: number;
  /** The ids of the zeros that only this run gets right. */
  readonly alone: readonly string[];
}

/** `difference` is the first run's F minus the second's. */
export interface Comparison extends PairedDifference {
  readonly corpus: string;
  readonly split: string;
  readonly demonstration: boolean;
  readonly first: ComparedRun;
  readonly second: ComparedRun;
  /** How many anaphoric zeros both get right, and how many neither does. */
  readonly both: number;
  readonly neither: number;
  /** How many documents were resampled. */
  readonly documents: number;
  /** Whether `pValue` is below 0.05, and there were documents enough to tell. */
  readonly significant: boolean;
}

const LEVEL = 0.05;

function sharedSplit(first: Run, second: Run, wanted?: string): string {
  const [own, other] = [first, second].map(({ record }) => Object.keys(record.splits));
  const shared = own!.filter((split) => other!.includes(split));
  if (shared.length === 0) {
    throw new InputError(`the runs share no split: one has ${own}, and the other ${other}`);
  }
  const split = wanted ?? (shared.includes("dev") ? "dev" : shared[0]!);
  if (!shared.includes(split)) throw unknownName("split of both runs", split, shared);
  return split;
}

/** What each run alone gets right, and the paired bootstrap test of their gap. On dev by default. */
export function compareRuns(
  first: Run,
  second: Run,
  options: { readonly split?: string } = {},
): Comparison {
  const { names } = labelRuns([first, second]);
  const { corpus } = first.record;
  if (corpus.checksum !== second.record.corpus.checksum) {
    const both = `${versionOf(corpus)} and ${versionOf(second.record.corpus)}`;
    throw new InputError(`the runs were made on different data, ${both}, so no zeros pair up`);
  }
  const split = sharedSplit(first, second, options.split);
  const sides = [first, second].map((run) => run.predictions.filter((it) => it.split === split));
  const right = sides.map((side) => new Set(side.filter(isHit).map(zeroId)));
  const [a, b] = [first, second].map(({ record }, at): ComparedRun => {
    const counts = countPredictions(sides[at]!);
    return {
      ...{ id: record.id, name: names[at]!, setting: record.config.setting },
      ...{ ...scoresOf(counts), hits: counts.hits },
      alone: [...right[at]!].filter((id) => !right[1 - at]!.has(id)),
    };
  }) as [ComparedRun, ComparedRun];
  const all = sides.flat();
  const zeros = new Set(all.filter(({ anaphoric }) => anaphoric).map(zeroId)).size;
  const documents = new Set(all.map(({ document }) => document)).size;
  const test = pairedDifference(countsByDocument(sides[0]!), countsByDocument(sides[1]!));
  return {
    ...{ corpus: corpus.name, split, demonstration: corpus.demonstration, first: a, second: b },
    ...{ both: a.hits - a.alone.length, neither: zeros - a.hits - b.alone.length },
    ...{ ...test, documents, significant: documents >= FEWEST_DOCUMENTS && test.pValue < LEVEL },
  };
}

function verdictOf({ documents, pValue, significant }: Comparison): string {
  if (documents < FEWEST_DOCUMENTS) return `Too few documents (${documents}) for a test.`;
  const verdict = `${significant ? "significant" : "not significant"} at ${100 * LEVEL}%`;
  return `Paired bootstrap over ${documents} documents: p = ${pValue.toFixed(3)}, ${verdict}.`;
}

export function comparisonTable(comparison: Comparison): Table {
  const { corpus, split, first, second, both, neither, difference, interval } = comparison;
  const signed = (value: number): string => formatNumber(value, "difference");
  return {
    title: `Two runs compared: ${corpus}, ${split}`,
    columns: [
      { key: "name", label: "Run" },
      { key: "setting", label: "Setting" },
      { key: "f1", label: "F", format: "percent" },
      { key: "hits", label: "Right" },
      { key: "alone", label: "Right alone" },
    ],
    rows: [first, second].map((run) => ({ ...run, alone: run.alone.length })),
    notes: [
      ...(comparison.demonstration ? [SAMPLE_WARNING] : []),
      `Both are right on ${both} zeros, and neither on ${neither}.`,
      `First minus second: ${signed(difference)} F, 95% interval [${interval.map(signed).join(", ")}].`,
      verdictOf(comparison),
    ],
  };
}
