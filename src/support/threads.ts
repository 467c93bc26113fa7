import { availableParallelism } from "node:os";
import { InputError } from "./errors.js";

/** How many threads heavy work may use: `PRODROP_THREADS`, or every core. */
export function threadCount(): number {
  const setting = process.env.PRODROP_THREADS;
  if (!setting) return availableParallelism();
  if (!/^[1-9]\d*$/.test(setting)) {
    throw new InputError(`PRODROP_THREADS must be a whole number from 1 up, not ${setting}`);
  }
  return Number(setting);
}
