import { range, sum } from "es-toolkit";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseDocument } from "../../../src/formats/notation/read.js";
import { packByLength } from "../../../src/neural/encoder/bert.js";
import { layersOf } from "../../../src/neural/encoder/encoder.js";
import { planDocument, segmentsOf, stitch } from "../../../src/neural/encoder/windows.js";
import { queriesOf } from "../../../src/systems/first-paper/windows.js";

// Words stand for their own ids, and a hyphen splits a word into pieces.
const wordPieces = { idsOf: (word) => word.split("-"), start: "[CLS]", separator: "[SEP]" };

function planOf(text, { marker = true, language = "es" } = {}) {
  const document = parseDocument(text, { language });
  const { windows, rows } = planDocument(document, queriesOf(document), { wordPieces, marker });
  const all = windows.flatMap(({ pieces, ranges }) => ranges.map((it) => pieces.slice(...it)));
  return {
    windows: windows.map(({ pieces }) => pieces.join(" ")),
    vectors: rows.map((own) => own.map((row) => all[row].join(" "))),
    rowCount: all.length,
  };
}

test("a window is the zero's sentence and the two before, with every gap marked", () => {
  const { windows, vectors } = planOf("[Eva] ríe. [Ana]1 vino. Ø Llueve. Hoy Ø1 sa-le.");
  assert.is(windows[1], "[CLS] Ana vino . [SEP] * Llueve . [SEP] Hoy * sa le . [SEP]");
  assert.equal(vectors[1], ["Hoy", "sa le", "Ana"]);
});

test("at a sentence's edge the neighbour is [CLS] or [SEP]", () => {
  const { vectors } = planOf("Ø Llueve. Ø Nieva.");
  assert.equal(vectors, [
    ["[CLS]", "Llueve"],
    ["[SEP]", "Nieva"],
  ]);
});

test("the marker can be left out", () => {
  const { windows } = planOf("[Ana]1 vino. Ø1 Sale.", { marker: false });
  assert.equal(windows, ["[CLS] Ana vino . [SEP] Sale . [SEP]"]);
});

test("zeros of one sentence share a window and their candidates' vectors", () => {
  const { windows, rowCount } = planOf("[Ana]1 dijo que Ø1 viene y Ø1 come.");
  assert.equal([windows.length, rowCount], [1, 5]);
});

test("Arabic loses its diacritics and alif variants", () => {
  assert.match(planOf("[أَحْمَد]1 جلس Ø1", { language: "ar" }).windows[0], "[CLS] احمد جلس *");
});

test("segments of any window fit the model and give back every piece once, in order", () => {
  const property = fc.property(
    fc.integer({ min: 2, max: 400 }),
    fc.integer({ min: 8, max: 64 }),
    (length, limit) => {
      const pieces = range(0, length);
      const segments = segmentsOf(pieces, limit);
      for (const segment of segments) {
        assert.ok(segment.pieces.length <= limit);
        assert.equal([segment.pieces[0], segment.pieces.at(-1)], [0, length - 1]);
      }
      const states = segments.map((segment) => Float32Array.from(segment.pieces));
      assert.equal([...stitch(segments, states, 1)], pieces);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("packing puts each sequence in exactly one call, of 512 pieces at most unless it is alone", () => {
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 700 })), (lengths) => {
    const calls = packByLength(lengths);
    assert.equal(
      calls.flat().sort((a, b) => a - b),
      range(0, lengths.length),
    );
    const size = (call) => sum(call.map((index) => lengths[index]));
    assert.ok(calls.every((call) => call.length === 1 || size(call) <= 512));
  });
  fc.assert(property, { seed: 1 });
});

test("layer settings", () => {
  assert.equal([layersOf(10, 12), layersOf("last4", 12)], [[10], [9, 10, 11, 12]]);
  assert.is(layersOf("all", 12).length, 12);
  for (const bad of [0, 13, "1.5", "top"]) assert.throws(() => layersOf(bad, 12), /invalid layer/);
});

test.run();
