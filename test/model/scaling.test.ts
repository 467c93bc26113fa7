import { mean, range } from "es-toolkit";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fitScaling, noScaling, scaled } from "../../src/model/scaling.js";

const shape = { layers: 2, width: 2 };
const text = { words: range(4) };
// Two layers of four words. The first layer's first dimension is an outlier, and the last is constant.
const VALUES = [24, 1, 26, -1, 24, 1, 26, -1, 0, 7, 4, 7, 4, 7, 0, 7];
const vectors = {
  read: () => Float32Array.from(VALUES),
  *blocks() {
    yield { first: 0, count: 4, values: Float32Array.from(VALUES) };
  },
};

test("every dimension of every layer gets mean 0 and one spread, and a constant one stays 0", () => {
  const values = scaled(vectors, fitScaling(vectors, [text], shape)).read();
  const columns = [0, 1, 8, 9].map((first) => range(4).map((word) => values[first + 2 * word]));
  assert.equal(columns.map(mean), [0, 0, 0, 0]);
  const spreads = columns.map((own) => Math.sqrt(mean(own.map((it) => it ** 2))).toFixed(2));
  assert.equal(spreads, ["0.50", "0.50", "0.50", "0.00"]);
});

test("blocks are scaled as selections are, and an earlier model's not at all", () => {
  const fitted = scaled(vectors, fitScaling(vectors, [text], shape));
  assert.equal([...fitted.blocks(text)][0].values, fitted.read());
  assert.equal([...scaled(vectors, noScaling(shape)).read()], VALUES);
});

test.run();
