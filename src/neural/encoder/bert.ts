/** Runs BERT with ONNX Runtime. */
import { copyFile, link, mkdir, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { range } from "es-toolkit";
import type { InferenceSession } from "onnxruntime-common";
import { temporaryPath } from "../../support/files.js";
import { cachePath } from "../../support/paths.js";
import { threadCount } from "../../support/threads.js";
import { onnxRuntime } from "../onnx.js";
import { readTensorTable } from "../safetensors.js";
import { bertGraph } from "./bert-graph.js";
import { firstPosition, WEIGHTS_FILE } from "./checkpoint.js";
import type { Bert, Encoder, LayerStates } from "./encoder.js";
import { openXenova } from "./xenova.js";

/** Enough rows to keep the matrix products at full speed; more only leave the processor's cache. */
const PIECES_PER_CALL = 512;

/** Indices of sequences, grouped into calls: longest first, each into the first call with room. */
export function packByLength(lengths: readonly number[]): number[][] {
  const calls: { members: number[]; room: number }[] = [];
  for (const index of range(0, lengths.length).sort((a, b) => lengths[b]! - lengths[a]!)) {
    let call = calls.find(({ room }) => room >= lengths[index]!);
    if (!call) calls.push((call = { members: [], room: PIECES_PER_CALL }));
    call.members.push(index);
    call.room -= lengths[index]!;
  }
  return calls.map(({ members }) => members);
}

async function createSession(
  encoder: Encoder,
  layers: readonly number[],
): Promise<InferenceSession> {
  const { InferenceSession } = onnxRuntime();
  const weights = await realpath(join(encoder.folder, WEIGHTS_FILE));
  const options = { layers, precision: encoder.precision };
  const graph = bertGraph(encoder.config, await readTensorTable(weights), options);
  // The runtime finds weights only beside the graph, and the user's folder is not ours to write in.
  const folder = temporaryPath(cachePath("models", "graph"));
  const beside = join(folder, WEIGHTS_FILE);
  await mkdir(folder, { recursive: true });
  try {
    await link(weights, beside)
      .catch(() => symlink(weights, beside))
      .catch(() => copyFile(weights, beside));
    await writeFile(join(folder, "bert.onnx"), graph);
    return await InferenceSession.create(join(folder, "bert.onnx"), {
      intraOpNumThreads: threadCount(),
      logSeverityLevel: 3,
      // The graph is fused already, and looking for more only slows the start.
      graphOptimizationLevel: "basic",
    });
  } finally {
    // Windows refuses while the weights are mapped; `doctor --prune` removes what is left.
    await rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }
}

/**
 * Loads the first `depth` blocks. Layers that are not `wanted` come back empty: copying them out
 * would keep the garbage collector busy for a third of the time.
 */
export async function openBert(
  encoder: Encoder,
  depth: number,
  wanted: readonly number[] = range(1, depth + 1),
): Promise<Bert> {
  if (encoder.format === "onnx") return openXenova(encoder);
  const { Tensor } = onnxRuntime();
  const session = await createSession(encoder, wanted);
  const width = encoder.config.hidden_size;

  const runPacked: Bert["run"] = async (sequences, secondFrom = []) => {
    let total = 0;
    const ends = sequences.map(({ length }) => (total += length));
    const starts = [0, ...ends.slice(0, -1)];
    const integers = (values: number[], shape: number[]): InstanceType<typeof Tensor> =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), shape);
    const first = firstPosition(encoder.config);
    const positions = sequences.flatMap(({ length }) => range(first, first + length));
    const types = sequences.flatMap((sequence, index) =>
      sequence.map((_, at) => Number(at >= (secondFrom[index] ?? Infinity))),
    );
    const outputs = await session.run({
      pieces: integers(sequences.flat(), [1, total]),
      positions: integers(positions, [1, total]),
      types: integers(types, [1, total]),
      starts: integers(starts, [sequences.length, 1]),
      ends: integers(ends, [sequences.length, 1]),
    });
    const layers = range(1, depth + 1).map(
      (layer) => outputs[`layer${layer}`]?.data ?? new Float32Array(0),
    );
    return starts.map((start, at) =>
      layers.map((layer) => (layer as Float32Array).subarray(start * width, ends[at]! * width)),
    );
  };

  return {
    async run(sequences, secondFrom = []) {
      const states: LayerStates[] = [];
      for (const call of packByLength(sequences.map((sequence) => sequence.length))) {
        const results = await runPacked(
          call.map((index) => sequences[index]!),
          call.map((index) => secondFrom[index]),
        );
        call.forEach((index, at) => (states[index] = results[at]!));
      }
      return states;
    },
    release: () => session.release(),
  };
}
