import { existsSync } from "node:fs";
import type { Corpus } from "../corpora/corpus.js";
import { corpusFrom, type LoadOptions } from "../corpora/load.js";
import { toText } from "../figures/table-formats.js";
import { type Comparison, compareRuns, comparisonTable } from "./comparison.js";
import { errorRows } from "./errors.js";
import { type FindOptions, findRecords, type Found, pickRun } from "./find-runs.js";

export interface CompareOptions extends FindOptions, LoadOptions {
  /** How many zeros to quote of those that each run alone gets right. None by default. */
  readonly examples?: number;
}

export interface Disagreement {
  readonly id: string;
  readonly right: "first" | "second";
  readonly context: string;
  readonly gold: string | null;
  /** What the other run chose, and the kind of its error. */
  readonly prediction: string | null;
  readonly kind: string;
}

export interface QuotedComparison extends Comparison {
  readonly examples: readonly Disagreement[];
}

/**
 * Compares two recorded runs, each named by `SYSTEM[:LAYERS[:SEED]]`, id or path. A named corpus
 * need not be on this machine unless examples are to be quoted from it.
 */
export async function compare(
  source: string | Corpus,
  first: string,
  second: string,
  options: CompareOptions = {},
): Promise<QuotedComparison> {
  const { examples: count = 0, split, ...others } = options;
  const isName = typeof source === "string" && !existsSync(source) && !options.language;
  const corpus = isName && count === 0 ? undefined : await corpusFrom(source, others);
  let finding: Promise<Found[]> | undefined;
  const find = (): Promise<Found[]> =>
    (finding ??= findRecords(corpus ?? { name: String(source) }, options));
  const runs = { first: await pickRun(first, find), second: await pickRun(second, find) };
  const comparison = compareRuns(runs.first, runs.second, { split });
  const examples = (["first", "second"] as const).flatMap((right) => {
    if (!corpus) return [];
    const ids = new Set(comparison[right].alone.slice(0, count));
    const other = right === "first" ? runs.second : runs.first;
    return errorRows(other, corpus, { split: comparison.split })
      .filter(({ id }) => ids.has(id))
      .map(({ id, context, gold, prediction, kind }) => {
        return { id, right, context, gold, prediction, kind };
      });
  });
  return { ...comparison, examples };
}

export function describeComparison(comparison: QuotedComparison): string {
  const quotes = comparison.examples.map(({ id, right, context, gold, prediction, kind }) => {
    const title = `${id}: only ${comparison[right].name} is right`;
    const notes = [context, `gold: ${gold}`, `the other: ${prediction ?? "no answer"} (${kind})`];
    return toText({ title, notes, columns: [], rows: [] }).replace(/\n+/g, "\n  ");
  });
  return [toText(comparisonTable(comparison)), ...quotes].join("\n\n");
}
