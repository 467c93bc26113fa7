/** Runs a network of ops.ts with ONNX Runtime, which the encoder has loaded anyway. */
import { DATA_TYPES, GraphBuilder } from "../encoder/onnx-graph.js";
import { onnxRuntime } from "../encoder/onnx-runtime.js";
import type { Arrays, Feeds, Network, Ops } from "./ops.js";

export interface CompiledNetwork<Output extends string> {
  run(feeds: Feeds): Promise<Record<Output, Float32Array>>;
  release(): Promise<void>;
}

function graphOps(graph: GraphBuilder, arrays: Arrays): Ops<string> {
  return {
    input: (name) => graph.input(name, DATA_TYPES.float),
    weight(name) {
      const { shape, values } = arrays.get(name)!;
      return graph.constant(values, shape);
    },
    matMul: (a, b) => graph.apply("MatMul", [a, b]),
    add: (first, ...others) => others.reduce((sum, term) => graph.apply("Add", [sum, term]), first),
    multiply: (a, b) => graph.apply("Mul", [a, b]),
    relu: (a) => graph.apply("Relu", [a]),
    softmax: (a) => graph.apply("Softmax", [a]),
    gather: (matrix, rows) => graph.apply("Gather", [matrix, graph.input(rows, DATA_TYPES.int32)]),
    reshape: (a, columns) =>
      graph.apply("Reshape", [a, graph.constant(BigInt64Array.of(-1n, BigInt(columns)), [2])]),
    dropout: (a) => a,
  };
}

export async function compile<Output extends string>(
  network: Network<Output>,
  arrays: Arrays,
): Promise<CompiledNetwork<Output>> {
  const { InferenceSession, Tensor } = onnxRuntime();
  const graph = new GraphBuilder();
  const outputs = Object.entries<string>(network(graphOps(graph, arrays)));
  for (const [name, value] of outputs) graph.output(name, value);
  // More threads would only spin while the encoder's are at work.
  const options = { intraOpNumThreads: 1, logSeverityLevel: 3 } as const;
  const session = await InferenceSession.create(Uint8Array.from(graph.encode()), options);
  return {
    async run(feeds) {
      const inputs = Object.entries(feeds).map(([name, feed]) => [
        name,
        feed instanceof Int32Array ? new Tensor(feed) : new Tensor(feed.values, feed.shape),
      ]);
      const results = await session.run(Object.fromEntries(inputs));
      return Object.fromEntries(outputs.map(([name]) => [name, results[name]!.data])) as Record<
        Output,
        Float32Array
      >;
    },
    release: () => session.release(),
  };
}
