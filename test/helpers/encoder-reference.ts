import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { ROOT } from "./environment.js";

/** What scripts/bert-reference.py wrote for a type of model. */
export const referenceOf = (type) =>
  JSON.parse(readFileSync(join(ROOT, `test/fixtures/${type}-reference.json`), "utf8"));

/** The largest difference from PyTorch's values, over the layers that `states` has. */
export function errorOf(states, { pieces, layers }, units) {
  const errors = states.flatMap((layer, index) =>
    pieces
      .flatMap((at) => units.map((unit) => layer[at * 768 + unit]))
      .map((value, at) => Math.abs(value - layers[index][at])),
  );
  return Math.max(...errors);
}

/** `states` are the encoder's, for the reference's cases in order. */
export function checkReference(test, encoder, { cases, units }, states) {
  cases.forEach((each, index) => {
    test(`all 12 layers are within 1e-4 of PyTorch's on ${each.language}`, () => {
      assert.is(states[index].length, 12);
      const error = errorOf(states[index], each, units);
      assert.ok(error < 1e-4, `off by ${error}`);
    });

    test(`word pieces equal the Python tokenizer's on ${each.language}`, () => {
      const { start, idsOf, separator } = encoder.wordPieces;
      assert.equal([start, ...each.text.split(" ").flatMap(idsOf), separator], each.ids);
    });
  });
}
