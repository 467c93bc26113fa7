/** Builds ONNX model files. Only the few messages of onnx.proto that we need are declared. */
import { createRequire } from "node:module";
import protobuf from "protobufjs";
import type { TensorLocation } from "./safetensors.js";

/** Loaded on first use. Version 1.17.0 ships no types, but re-exports those of its common part. */
export function onnxRuntime(): typeof import("onnxruntime-common") {
  return createRequire(import.meta.url)("onnxruntime-node");
}

const SCHEMA = `syntax = "proto2";
message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3;
  optional Graph g = 6; repeated int64 ints = 8; optional int32 type = 20; }
message Node { repeated string input = 1; repeated string output = 2; optional string opType = 4;
  repeated Attribute attribute = 5; optional string domain = 7; }
message Entry { optional string key = 1; optional string value = 2; }
message Tensor { repeated int64 dims = 1; optional int32 dataType = 2; optional string name = 8;
  optional bytes rawData = 9; repeated Entry externalData = 13; optional int32 dataLocation = 14; }
message Shape {}
message TensorType { optional int32 elemType = 1; optional Shape shape = 2; }
message Type { optional TensorType tensorType = 1; }
message Value { optional string name = 1; optional Type type = 2; }
message Graph { repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5;
  repeated Value input = 11; repeated Value output = 12; }
message OperatorSet { optional string domain = 1; optional int64 version = 2; }
message Model { optional int64 irVersion = 1; optional Graph graph = 7;
  repeated OperatorSet opsetImport = 8; }`;

export const DATA_TYPES = { float: 1, uint8: 2, int8: 3, int32: 6, int64: 7, bool: 9 } as const;

/** A shape without dimensions. A value with no shape at all may have any. */
const SCALAR = {};

const MICROSOFT = "com.microsoft";

/** A number is an integer attribute, a list is a list of integers. */
type Attributes = Readonly<
  Record<string, number | readonly number[] | { float: number } | { graph: object }>
>;

function attributeMessages(attributes: Attributes): object[] {
  return Object.entries(attributes).map(([name, value]) => {
    if (typeof value === "number") return { name, type: 2, i: value };
    if ("graph" in value) return { name, type: 5, g: value.graph };
    return "float" in value ? { name, type: 1, f: value.float } : { name, type: 7, ints: value };
  });
}

/** Each method adds to the graph and returns the name of the value that it made. */
export class GraphBuilder {
  readonly #node: object[] = [];
  readonly #initializer: object[] = [];
  readonly #input = new Map<string, object>();
  readonly #output: object[] = [];
  readonly #prefix: string;
  #names = 0;

  /** A graph within another needs a `prefix` of its own, since it may not reuse a name. */
  constructor(prefix = "v") {
    this.#prefix = prefix;
  }

  #newName(): string {
    return `${this.#prefix}${this.#names++}`;
  }

  input(name: string, elemType: number, shape?: typeof SCALAR): string {
    this.#input.set(name, { name, type: { tensorType: { elemType, shape } } });
    return name;
  }

  output(name: string, value: string): void {
    this.#node.push({ opType: "Identity", input: [value], output: [name] });
    this.#output.push({ name, type: { tensorType: { elemType: DATA_TYPES.float } } });
  }

  scalar(value: number, type: "float" | "uint8" | "int8" = "float"): string {
    const name = this.#newName();
    const rawData = new Uint8Array((type === "float" ? Float32Array : Uint8Array).of(value).buffer);
    this.#initializer.push({ name, dataType: DATA_TYPES[type], rawData });
    return name;
  }

  constant(values: Float32Array | BigInt64Array, dims: readonly number[]): string {
    const name = this.#newName();
    const dataType = values instanceof Float32Array ? DATA_TYPES.float : DATA_TYPES.int64;
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.#initializer.push({ name, dims, dataType, rawData });
    return name;
  }

  /** A float tensor that stays in `file`, which must lie beside the graph. */
  external(file: string, { shape, offset, length }: TensorLocation): string {
    const name = this.#newName();
    const externalData = Object.entries({ location: file, offset, length }).map(([key, value]) => ({
      key,
      value: String(value),
    }));
    const dataType = DATA_TYPES.float;
    this.#initializer.push({ name, dims: shape, dataType, externalData, dataLocation: 1 });
    return name;
  }

  /** An operator such as `MatMul` or `com.microsoft.BiasGelu`. */
  apply(operator: string, input: string[], attributes: Attributes = {}): string {
    const name = this.#newName();
    const domain = operator.startsWith(MICROSOFT) ? MICROSOFT : "";
    const opType = operator.split(".").at(-1);
    const attribute = attributeMessages(attributes);
    this.#node.push({ opType, domain, input, output: [name], attribute });
    return name;
  }

  /** The sequence of what `body` gives for each index below `count`. It may read this graph's values. */
  collect(count: string, body: (graph: GraphBuilder, index: string) => string): string {
    const inner = new GraphBuilder(`${this.#newName()}_`);
    const index = inner.input(inner.#newName(), DATA_TYPES.int64, SCALAR);
    const goesOn = inner.input(inner.#newName(), DATA_TYPES.bool, SCALAR);
    const earlier = inner.#newName();
    inner.#input.set(earlier, { name: earlier });
    const all = inner.apply("SequenceInsert", [earlier, body(inner, index)]);
    inner.#output.push({ name: inner.apply("Identity", [goesOn]) }, { name: all });
    const none = this.apply("SequenceEmpty", []);
    return this.apply("Loop", [count, "", none], { body: { graph: inner.#message() } });
  }

  #message(): object {
    return {
      name: this.#prefix,
      node: this.#node,
      initializer: this.#initializer,
      input: [...this.#input.values()],
      output: this.#output,
    };
  }

  encode(): Uint8Array {
    const model = protobuf.parse(SCHEMA).root.lookupType("Model");
    const graph = this.#message();
    const opsetImport = [
      { domain: "", version: 17 },
      { domain: MICROSOFT, version: 1 },
    ];
    return model.encode(model.fromObject({ irVersion: 8, graph, opsetImport })).finish();
  }
}
