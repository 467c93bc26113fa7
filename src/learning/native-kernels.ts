/** Kernels that call libtensorflow's own operations, some of which tfjs-node does not expose. */
import type * as tfjs from "@tensorflow/tfjs";
import { ADAM, type Kernels, type Matrix, type Parameter, SLOTS } from "./kernels.js";

interface Attribute {
  readonly name: string;
  readonly type: number;
  readonly value: unknown;
}

/** The part of tfjs-node's backend that is used here. */
interface NodeBackend {
  readonly binding: Readonly<Record<`TF_${string}`, number>>;
  executeSingleOutput<T = Matrix>(op: string, attributes: Attribute[], inputs: tfjs.Tensor[]): T;
  executeMultipleOutputs(op: string, attributes: Attribute[], inputs: tfjs.Tensor[], count: 0): [];
}

let variableCount = 0;

export function nativeKernels(tf: typeof tfjs): Kernels {
  const backend = tf.backend() as unknown as NodeBackend;
  const attribute = (name: string, kind: string, value: unknown): Attribute => {
    return { name, type: backend.binding[`TF_ATTR_${kind}`]!, value };
  };
  const T = attribute("T", "TYPE", backend.binding.TF_FLOAT);
  const dtype = { ...T, name: "dtype" };

  const assign = (handle: tfjs.Tensor, matrix: Matrix): void =>
    void backend.executeMultipleOutputs("AssignVariableOp", [dtype], [handle, matrix], 0);

  const variable = (initial: Matrix): tfjs.Tensor => {
    const shape = attribute("shape", "SHAPE", initial.shape);
    const name = attribute("shared_name", "STRING", `prodrop${variableCount++}`);
    const handle = backend.executeSingleOutput("VarHandleOp", [dtype, shape, name], []);
    assign(handle, initial);
    return tf.keep(handle);
  };

  // One pass that updates value and moments in place, where tfjs's Adam makes a dozen copies.
  const parameter = (initial: Matrix): Parameter => {
    const handles = tf.tidy(() =>
      [initial, tf.zerosLike(initial), tf.zerosLike(initial)].map(variable),
    );
    const { beta1, beta2, epsilon } = ADAM;
    return {
      read: (slot = "value") =>
        backend.executeSingleOutput("ReadVariableOp", [dtype], [handles[SLOTS.indexOf(slot)]!]),
      write: (slot, matrix) => assign(handles[SLOTS.indexOf(slot)]!, matrix),
      update: (gradient, { rate, number }) =>
        tf.tidy(() => {
          const scalars = [beta1 ** number, beta2 ** number, rate, beta1, beta2, epsilon];
          const inputs = [...handles, ...scalars.map((value) => tf.scalar(value)), gradient];
          backend.executeMultipleOutputs("ResourceApplyAdam", [T], inputs, 0);
        }),
      dispose() {
        for (const handle of handles) {
          backend.executeMultipleOutputs("DestroyResourceOp", [], [handle], 0);
          handle.dispose();
        }
      },
    };
  };

  return {
    multiply(a, b, transposed) {
      const flags = ["a", "b"].map((side) =>
        attribute(`transpose_${side}`, "BOOL", side === transposed),
      );
      return backend.executeSingleOutput("MatMul", [T, ...flags], [a, b]);
    },
    reluGradient: (gradient, output) =>
      backend.executeSingleOutput("ReluGrad", [T], [gradient, output]),
    sumRows(values, targets, count) {
      const Tindices = attribute("Tindices", "TYPE", backend.binding.TF_INT32);
      const types = [T, Tindices, { ...Tindices, name: "Tnumsegments" }];
      const inputs = [values, tf.tensor1d(targets, "int32"), tf.scalar(count, "int32")];
      return backend.executeSingleOutput("UnsortedSegmentSum", types, inputs);
    },
    parameter,
  };
}
