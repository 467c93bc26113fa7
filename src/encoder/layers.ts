import { range } from "../support/collections.js";
import { InputError } from "../support/errors.js";

/** A layer's number from 1, where layer 10 is the output of the tenth block, or a learned mix. */
export type LayerSetting = number | string;

/** The layers that a setting reads, in a model of `depth` blocks. */
export function layersOf(setting: LayerSetting, depth: number): number[] {
  if (setting === "all") return range(1, depth + 1);
  if (setting === "last4") return range(Math.max(1, depth - 3), depth + 1);
  if (/^[1-9]\d*$/.test(String(setting)) && Number(setting) <= depth) return [Number(setting)];
  throw new InputError(`invalid layer: ${setting}. Use 1 to ${depth}, last4 or all.`);
}

export function allLayerSettings(depth: number): string[] {
  return [...range(1, depth + 1).map(String), "last4", "all"];
}
