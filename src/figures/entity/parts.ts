/** What each part of `entity` adds on one corpus: runs that leave one out, against the fullest. */
import type { Run } from "../../records/store.js";
import { ENTITY_LAYERS } from "../../resolvers/entity/options.js";
import { differenceColumn, differenceFrom, PAIRED_NOTE } from "../difference.js";
import { isTransfer } from "../kinds.js";
import { CEILING_NOTE, optionText } from "../labels.js";
import { hasSplit, type Pool, poolRuns, resultOf } from "../pools.js";
import type { Table } from "../table.js";
import { isEntity } from "./selection.js";

/** What a run lacks, and its layers if they are others. The detectors play no part in `gold-azp`. */
function lacking({ record: { config } }: Pool): string[] {
  const parts = (config.options.without as string[]).filter((part) => part !== "detectors");
  const changes = parts.length > 0 ? [`without ${parts.join(", ")}`] : [];
  return config.layers === ENTITY_LAYERS ? changes : [...changes, `layers ${config.layers}`];
}

function otherChanges({ record }: Pool): string {
  const names = record.config.changed.filter((name) => name !== "without");
  return names.map((name) => optionText(record, name)).join(", ");
}

/** The fullest run first, and then those that differ from it only in what they lack. */
export function ablatedEntities(pools: readonly Pool[]): Pool[] {
  const own = pools.filter(
    (pool) =>
      isEntity(pool) && !isTransfer(pool) && hasSplit(pool, "dev") && hasSplit(pool, "test"),
  );
  const families = own
    .filter((pool) => lacking(pool).length === 0)
    .map((base) => [
      base,
      ...own.filter((it) => lacking(it).length > 0 && otherChanges(it) === otherChanges(base)),
    ]);
  return families.filter(({ length }) => length > 1).sort((a, b) => b.length - a.length)[0] ?? [];
}

export function partsTable(runs: readonly Run[]): Table {
  const [base, ...others] = ablatedEntities(poolRuns(runs)) as [Pool, ...Pool[]];
  const rowOf = (pool: Pool): Table["rows"][number] => ({
    change: lacking(pool).join("; ") || "none",
    seeds: pool.runs.length,
    ceiling: resultOf(pool, "dev").ceiling,
    devF1: resultOf(pool, "dev").f1,
    ...(pool !== base && differenceFrom(base, pool, "dev")),
    testF1: resultOf(pool, "test").f1,
  });
  const changes = otherChanges(base);
  return {
    title: `What each part of entity adds, trained on ${base.record.corpus.name} alone, gold-azp`,
    notes: [...(changes ? [`All with ${changes}.`] : []), PAIRED_NOTE, CEILING_NOTE],
    columns: [
      { key: "change", label: "Change" },
      { key: "seeds", label: "Seeds" },
      { key: "ceiling", label: "Dev ceiling", format: "percent" },
      { key: "devF1", label: "Dev F", format: "percent" },
      differenceColumn("Difference on dev"),
      { key: "testF1", label: "Test F", format: "percent" },
    ],
    rows: [rowOf(base), ...others.map(rowOf).sort((a, b) => Number(a.devF1) - Number(b.devF1))],
  };
}
