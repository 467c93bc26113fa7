import type { Zero } from "../document/model.js";
import { groupBy, sum } from "../support/collections.js";
import { hitCounts, type MetricCounts } from "./fractions.js";

export type ZeroPlace = Pick<Zero, "sentence" | "position" | "predicate">;

/**
 * Found zeros against gold ones in one document, paired one to one. By `predicate`, a zero is right
 * if it has the same governing word, wherever its gap lies; one without a predicate goes by its gap.
 */
export function detectionCounts(
  key: readonly ZeroPlace[],
  response: readonly ZeroPlace[],
  by: "predicate" | "position" = "predicate",
): MetricCounts {
  const placeOf = ({ sentence, position, predicate }: ZeroPlace): string =>
    by === "predicate" && predicate !== undefined
      ? `${sentence} of ${predicate}`
      : `${sentence} at ${position}`;
  const found = groupBy(response, placeOf);
  const hits = Array.from(groupBy(key, placeOf), ([place, gold]) =>
    Math.min(gold.length, found.get(place)?.length ?? 0),
  );
  return hitCounts(sum(hits), key.length, response.length);
}
