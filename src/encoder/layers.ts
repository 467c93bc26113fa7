import { range } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { Encoder } from "./encoder.js";

/**
 * A layer's number from 1, where layer 10 is the output of the tenth block, or a learned mix:
 * `last4`, `all`, or layers joined by `+`.
 */
export type LayerSetting = number | string;

/** Whether a record's `layers` is one layer, and neither a mix nor absent. */
export function isSingleLayer(layers: string | null): boolean {
  return /^\d+$/.test(layers ?? "");
}

/** The layers that a setting reads, in a model of `depth` blocks. */
export function layersOf(setting: LayerSetting, depth: number): number[] {
  if (setting === "all") return range(1, depth + 1);
  if (setting === "last4") return range(Math.max(1, depth - 3), depth + 1);
  const layers = String(setting).split("+");
  const fits = (layer: string, at: number): boolean =>
    /^[1-9]\d*$/.test(layer) &&
    Number(layer) <= depth &&
    Number(layer) > Number(layers[at - 1] ?? 0);
  if (layers.every(fits)) return layers.map(Number);
  throw new InputError(
    `invalid layer: ${setting}. Use 1 to ${depth}, last4, all, or rising layers joined by +.`,
  );
}

/** Like `layersOf`, and refuses layers that the encoder does not give. */
export function encoderLayers({ name, format, config }: Encoder, setting: LayerSetting): number[] {
  const depth = config.num_hidden_layers;
  if (format === "onnx" && String(setting) !== String(depth)) {
    throw new InputError(`${name} is an ONNX export, which gives only its last layer, ${depth}`);
  }
  return layersOf(setting, depth);
}

export function allLayerSettings({ format, config }: Encoder): string[] {
  const depth = config.num_hidden_layers;
  return format === "onnx" ? [String(depth)] : [...range(1, depth + 1).map(String), "last4", "all"];
}
