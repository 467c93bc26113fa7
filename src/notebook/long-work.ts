import type { WorkOptions } from "../support/progress.js";
import { withCellWork } from "./cell-work.js";

/**
 * Makes a long-running function show progress and obey the kernel's interrupt when a cell calls
 * it. `position` is that of its options argument; the caller's own options win.
 */
export function inCells<Arguments extends unknown[], Result>(
  work: (...args: Arguments) => Promise<Result>,
  position: number,
): (...args: Arguments) => Promise<Result> {
  return (...args) =>
    withCellWork((cell) => {
      const given = args[position] as WorkOptions | undefined;
      const signals = [cell.signal, given?.signal].filter((signal) => signal !== undefined);
      const extended = [...args] as Arguments;
      extended[position] = { ...cell, ...given, signal: AbortSignal.any(signals) };
      return work(...extended);
    });
}
