import * as assert from "uvu/assert";

/** Compares numbers, or lists of them, up to rounding. */
export function assertClose(actual, expected) {
  const [a, b] = [[actual].flat(), [expected].flat()];
  const close = a.length === b.length && a.every((value, at) => Math.abs(value - b[at]) < 1e-9);
  assert.ok(close, `${a} is not ${b}`);
}
