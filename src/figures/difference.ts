import { pairedDifference } from "../metrics/bootstrap.js";
import { countsByDocument, type Prediction } from "../records/predictions.js";
import { type Pool, predictionsOf } from "./pools.js";
import type { Column } from "./table.js";

export type Difference = {
  readonly difference: number;
  readonly differenceLow: number;
  readonly differenceHigh: number;
};

/** F of `own` minus F of `base`, with both scored on the same resampled documents. */
export function differenceBetween(
  base: readonly Prediction[],
  own: readonly Prediction[],
): Difference {
  const { difference, interval } = pairedDifference(countsByDocument(own), countsByDocument(base));
  return { difference, differenceLow: interval[0], differenceHigh: interval[1] };
}

export function differenceFrom(base: Pool, pool: Pool, split: string): Difference {
  return differenceBetween(predictionsOf(base, split), predictionsOf(pool, split));
}

export function differenceColumn(label: string): Column {
  const interval = ["differenceLow", "differenceHigh"] as const;
  return { key: "difference", label, format: "difference", interval };
}

export const PAIRED_NOTE =
  "Differences are paired: both sides are scored on the same resampled documents.";
