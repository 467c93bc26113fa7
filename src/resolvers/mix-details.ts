import type { NamedArray } from "../support/safetensors.js";
import { softmax } from "../support/softmax.js";

/** For the run record: each layer's share, where a network's weights hold a `mix`. */
export function mixDetails(arrays: ReadonlyMap<string, NamedArray>): Record<string, number[]> {
  const mix = arrays.get("mix");
  return mix ? { layerWeights: softmax([...mix.values]) } : {};
}
