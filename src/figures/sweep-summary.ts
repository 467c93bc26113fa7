import type { Run } from "../records/store.js";
import { groupBy } from "../support/collections.js";
import { layerTable } from "./layer-table.js";
import { type ResultRow, resultRows, resultsTable } from "./results-table.js";
import { toText } from "./table-formats.js";

/** A layer setting's scores on test, or on dev where there is no test, and its F on dev. */
export type SweepRow = ResultRow & { readonly devF1: number | null };

/** One row for each corpus and layer setting, with its seeds pooled. */
export function sweepRows(runs: readonly Run[]): SweepRow[] {
  const rows = resultRows(runs).filter(({ layers }) => layers !== null);
  return [...groupBy(rows, ({ corpus, layers }) => `${corpus} ${layers}`).values()].map((own) => ({
    ...(own.find(({ split }) => split === "test") ?? own[0]!),
    devF1: own.find(({ split }) => split === "dev")?.f1 ?? null,
  }));
}

export function sweepText(runs: readonly Run[]): string {
  if (runs.length === 0) return "This shard has no runs.";
  const layers = new Set(runs.flatMap(({ record }) => record.config.layers ?? []));
  return [...groupBy(runs, ({ record }) => record.corpus.checksum).values()]
    .map((own) => toText(layers.size > 1 ? layerTable(own) : resultsTable(own)))
    .join("\n\n");
}
