import type { Run } from "../records/store.js";
import { InputError } from "../support/errors.js";
import { differenceColumn, differenceFrom } from "./difference.js";
import { CEILING_NOTE, intervalNote, Labels, layerName, settingsNotes } from "./labels.js";
import { bestOnDev, familiesOf, hasSplit, type Pool } from "./pools.js";
import { CEILING_COLUMN, F_COLUMN, resultRow, scopeColumns, titleOf } from "./results-table.js";
import { selectSplits } from "./selection.js";
import type { Row, Table } from "./table.js";

function familyRows(family: readonly Pool[], split: string, labels: Labels): Row[] {
  const best = bestOnDev(family);
  return family
    .filter((pool) => hasSplit(pool, split))
    .map((pool) => ({
      ...resultRow(pool, split, labels),
      chosen: pool === best ? "best on dev" : null,
      ...(best && pool !== best && hasSplit(best, split) && differenceFrom(best, pool, split)),
    }));
}

/**
 * Each layer's F and its paired difference from the layer that is best on dev, on one split or on
 * all. Runs that belong to no sweep, such as baselines, stand beside them with no difference.
 */
export function layerTable(runs: readonly Run[], { split }: { split?: string } = {}): Table {
  const { pools, leftOut, splits } = selectSplits(runs, split);
  const labels = new Labels(pools);
  const families = familiesOf(pools);
  const sweeps = families.filter(({ length }) => length > 1);
  if (sweeps.length === 0) throw new InputError("these runs hold no system at two or more layers");
  const verdicts = sweeps.map((sweep) => {
    const [name, best] = [labels.family(sweep[0]!), bestOnDev(sweep)];
    if (!best) return `${name} has no dev scores, so no layer is chosen.`;
    return `Best on dev for ${name}: ${layerName(best.record.config.layers!)}.`;
  });
  const rows = splits.flatMap((name) => families.flatMap((one) => familyRows(one, name, labels)));
  return {
    title: titleOf("F by layer", labels, splits),
    notes: [
      ...verdicts,
      "Differences are paired: both layers are scored on the same resampled documents.",
      ...[intervalNote("Brackets", pools), CEILING_NOTE, ...settingsNotes(labels), ...leftOut],
    ],
    columns: [
      ...scopeColumns(labels, splits),
      { key: "system", label: "System" },
      { key: "variant", label: "Variant", dataOnly: !rows.some(({ variant }) => variant) },
      { key: "layers", label: "Layers" },
      { key: "seeds", label: "Runs" },
      F_COLUMN,
      differenceColumn("Difference from best"),
      CEILING_COLUMN,
      { key: "chosen", label: "Chosen" },
    ],
    rows,
  };
}
