import { InputError } from "../support/errors.js";
import { dataOf, type Table, tableOf } from "./table.js";

// The library's types must not depend on an optional package, so a caller names the frame's type.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Untyped = any;

/** A table or plain rows as a danfo DataFrame, unrounded. It needs the package danfojs-node. */
export async function toFrame<Frame = Untyped>(source: Table | readonly object[]): Promise<Frame> {
  const name = "danfojs-node";
  const danfo = await import(name).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new InputError(`data frames need the optional package ${name}: npm install ${name}`);
  });
  const { fields, data } = dataOf("columns" in source ? source : tableOf(source));
  return new danfo.DataFrame(data, { columns: fields });
}
