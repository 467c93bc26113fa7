import { createRequire } from "node:module";

/** Loaded on first use. Version 1.17.0 ships no types, but re-exports those of its common part. */
export function onnxRuntime(): typeof import("onnxruntime-common") {
  return createRequire(import.meta.url)("onnxruntime-node");
}
