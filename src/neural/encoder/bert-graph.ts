/**
 * BERT as an ONNX graph with every layer as an output; stock exports give only the last.
 *
 * A call packs its sequences end to end. The dense layers, nearly all of the work, see one
 * long matrix without padding, and only attention looks at each sequence apart. So a sequence's
 * vectors are the same to the bit whatever it was packed with.
 */
import { range } from "es-toolkit";
import { DATA_TYPES, GraphBuilder } from "../onnx.js";
import type { TensorLocation } from "../safetensors.js";
import { type BertConfig, locate, type Precision, WEIGHTS_FILE } from "./checkpoint.js";

/** Multiplies one input by a weight matrix stored as [outputs, inputs]. */
type Multiplier = (graph: GraphBuilder, input: string) => (weight: string) => string;

// The runtime folds Transpose when it loads; MatMul on the result is faster than a transposing Gemm.
const multiplyFp32: Multiplier = (graph, input) => (weight) =>
  graph.apply("MatMul", [input, graph.apply("Transpose", [weight])]);

/**
 * Each token and each weight row has its own scale, since BERT's few huge activations would
 * flatten every other token under a shared one. Weights stay within ±63: AVX2 adds pairs of
 * products in 16 bits, which the full range would overflow.
 */
const multiplyInt8: Multiplier = (graph, input) => {
  const scaleOf = (values: string, limit: number, axis: number, keepdims: number): string => {
    // Two reductions write next to nothing, where Abs would write a copy of the input.
    const extreme = (operator: string): string =>
      graph.apply(operator, [values], { axes: [axis], keepdims });
    const lowest = graph.apply("Neg", [extreme("ReduceMin")]);
    const largest = graph.apply("Max", [extreme("ReduceMax"), lowest]);
    return graph.apply("Max", [
      graph.apply("Div", [largest, graph.scalar(limit)]),
      graph.scalar(1e-12),
    ]);
  };
  const middle = graph.scalar(128, "uint8");
  const tokenScale = scaleOf(input, 127, 2, 1);
  const scales = graph.apply("Squeeze", [tokenScale]);
  const middles = graph.apply("Expand", [middle, graph.apply("Shape", [scales])]);
  const bytes = graph.apply("QuantizeLinear", [input, scales, middles], { axis: 1 });
  return (weight) => {
    const scale = scaleOf(weight, 63, 1, 0);
    // This runs at every start, so it makes one pass over the floats and transposes only bytes.
    const noOffsets = graph.apply("Expand", [
      graph.scalar(0, "int8"),
      graph.apply("Shape", [scale]),
    ]);
    const rows = graph.apply("QuantizeLinear", [weight, scale, noOffsets], { axis: 0 });
    const weightBytes = graph.apply("Transpose", [rows]);
    const inputs = [bytes, weightBytes, tokenScale, scale, middle];
    return graph.apply("com.microsoft.MatMulIntegerToFloat", inputs);
  };
};

/**
 * Inputs: `pieces`, `positions` and `types` [1, total], and `starts` and `ends` [sequences, 1].
 * Outputs: `layerN` for each of `layers`. A run must fetch them all: ONNX Runtime 1.17 misnames a
 * partial fetch.
 */
export function bertGraph(
  config: BertConfig,
  tensors: ReadonlyMap<string, TensorLocation>,
  { layers, precision }: { layers: readonly number[]; precision: Precision },
): Uint8Array {
  const graph = new GraphBuilder();
  const weight = (name: string): string => graph.external(WEIGHTS_FILE, locate(tensors, name));
  const multiplier = precision === "int8" ? multiplyInt8 : multiplyFp32;
  const addAndNormalise = (input: string, skip: string, name: string, bias: string): string =>
    graph.apply(
      "com.microsoft.SkipLayerNormalization",
      [input, skip, weight(`${name}.LayerNorm.weight`), weight(`${name}.LayerNorm.bias`), bias],
      { epsilon: { float: config.layer_norm_eps } },
    );
  const output = (input: string, skip: string, name: string): string => {
    const product = multiplier(graph, input)(weight(`${name}.dense.weight`));
    return addAndNormalise(product, skip, name, weight(`${name}.dense.bias`));
  };

  const starts = graph.input("starts", DATA_TYPES.int64);
  const ends = graph.input("ends", DATA_TYPES.int64);
  const count = graph.apply("Size", [starts]);
  const headWidth = config.hidden_size / config.num_attention_heads;
  const shape = (...sizes: number[]): string =>
    graph.constant(BigInt64Array.from(sizes, BigInt), [sizes.length]);
  const apart = shape(-1, config.num_attention_heads, headWidth);
  const together = shape(1, -1, config.hidden_size);
  // Strided products read each head where it lies. The runtime's MultiHeadAttention gives the same
  // bits, but copies the heads apart first, and is slower.
  const attendWithin = (inner: GraphBuilder, index: string, parts: string[]): string => {
    const edges = [starts, ends].map((all) => inner.apply("Gather", [all, index]));
    const [queries, keys, values] = parts.map((part) => inner.apply("Slice", [part, ...edges]));
    const scores = inner.apply("com.microsoft.FusedMatMul", [queries!, keys!], {
      ...{ transBatchA: 1, transBatchB: 1, transB: 1 },
      alpha: { float: 1 / Math.sqrt(headWidth) },
    });
    const shares = inner.apply("Softmax", [scores]);
    return inner.apply("com.microsoft.FusedMatMul", [shares, values!], { transBatchB: 1 });
  };
  const attend = (input: string, name: string): string => {
    const multiply = multiplier(graph, input);
    const parts = ["query", "key", "value"].map((part) => {
      const product = multiply(weight(`${name}.${part}.weight`));
      const projection = graph.apply("Add", [product, weight(`${name}.${part}.bias`)]);
      return graph.apply("Reshape", [projection, apart]);
    });
    const attended = graph.collect(count, (inner, index) => attendWithin(inner, index, parts));
    const byHead = graph.apply("ConcatFromSequence", [attended], { axis: 1 });
    const byPiece = graph.apply("Transpose", [byHead], { perm: [1, 0, 2] });
    return graph.apply("Reshape", [byPiece, together]);
  };

  const lookUp = (table: string, input: string): string =>
    graph.apply("Gather", [
      weight(`embeddings.${table}_embeddings.weight`),
      graph.input(input, DATA_TYPES.int64),
    ]);
  // Segment A's embedding, the table's first row, is the sum's bias. Segment B adds its difference.
  const segmentA = graph.external(WEIGHTS_FILE, {
    ...locate(tensors, "embeddings.token_type_embeddings.weight"),
    shape: [config.hidden_size],
    length: config.hidden_size * 4,
  });
  const [words, positions] = [lookUp("word", "pieces"), lookUp("position", "positions")];
  const shifts = graph.apply("Sub", [lookUp("token_type", "types"), segmentA]);
  const places = graph.apply("Add", [positions, shifts]);
  let states = addAndNormalise(words, places, "embeddings", segmentA);

  for (const block of range(0, Math.max(...layers))) {
    const name = `encoder.layer.${block}`;
    const attended = attend(states, `${name}.attention.self`);
    const mixed = output(attended, states, `${name}.attention.output`);
    const expanded = graph.apply("com.microsoft.BiasGelu", [
      multiplier(graph, mixed)(weight(`${name}.intermediate.dense.weight`)),
      weight(`${name}.intermediate.dense.bias`),
    ]);
    states = output(expanded, mixed, `${name}.output`);
    if (layers.includes(block + 1)) graph.output(`layer${block + 1}`, states);
  }
  return graph.encode();
}
