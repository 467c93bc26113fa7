import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { openBert } from "../../../src/neural/encoder/bert.js";
import { loadEncoder } from "../../../src/neural/encoder/encoder.js";
import { embedZero } from "../../../src/experiments/embeddings.js";
import { parseDocument } from "../../../src/formats/notation/read.js";
import { openVectors } from "../../../src/systems/first-paper/windows.js";
import { cachePath } from "../../../src/support/paths.js";
import { tinyBert, useTinyBert } from "../../helpers/tiny-bert.js";

await useTinyBert({ positions: 64 });
const encoder = await loadEncoder();
const document = parseDocument("[ana]1 ve [el mar]. Ø1 nada.", { language: "es" });

const cacheFiles = () =>
  readdirSync(cachePath("vectors"), { recursive: true })
    .filter((name) => name.endsWith(".f16"))
    .map((name) => join(cachePath("vectors"), name));

/** Opens the vectors, and says whether anything had to be encoded. */
async function encodes({
  layers = [4],
  marker = true,
  with: used = encoder,
  text = document,
} = {}) {
  const [tasks, warnings] = [[], []];
  const work = { onProgress: ({ task }) => tasks.push(task), onWarning: (it) => warnings.push(it) };
  await openVectors(used, [text], { ...work, layers, marker });
  return { encoded: tasks.includes("embedding"), warnings };
}

test.before.each(() => rmSync(cachePath("vectors"), { recursive: true, force: true }));

test("a candidate's vector is the mean of its pieces' states", async () => {
  const { pieces, layers } = await embedZero(document, 0);
  assert.is(
    pieces.join(" "),
    "[CLS] a ##n ##a v ##e e ##l m ##a ##r . [SEP] * n ##a ##d ##a . [SEP]",
  );
  const { idsOf, start, separator } = encoder.wordPieces;
  const ids = [start, ...idsOf("ana ve el mar."), separator, ...idsOf("* nada."), separator];
  const bert = await openBert(encoder, 4);
  const [states] = await bert.run([ids]);
  await bert.release();
  for (const { layer, before, after, candidates } of layers) {
    const expected = [
      [before, 12, 13],
      [after, 14, 18],
      [candidates[0], 1, 4],
      [candidates[1], 6, 11],
    ];
    for (const [vector, from, to] of expected) {
      vector.forEach((value, unit) => {
        let total = 0;
        for (let piece = from; piece < to; piece++) total += states[layer - 1][piece * 16 + unit];
        assert.ok(Math.abs(value - total / (to - from)) < 3e-3);
      });
    }
  }
});

test("a window far over the model's limit keeps its zero and every candidate", async () => {
  const long = parseDocument(`[ana]1 ${"ve [el mar] y ".repeat(40)}Ø1 nada.`, { language: "es" });
  const { pieces, candidates, layers } = await embedZero(long, 0);
  assert.ok(pieces.length > 4 * 64);
  assert.is(candidates.length, 41);
  const { before, after, candidates: vectors } = layers[3];
  for (const vector of [before, after, ...vectors])
    assert.ok(vector.some((it) => Math.abs(it) > 0.1));
});

test("the cache answers again, and its key covers text, marker, precision and weights", async () => {
  assert.ok((await encodes()).encoded);
  assert.not.ok((await encodes()).encoded);
  const changes = [
    { text: parseDocument("[eva]1 ve [el mar]. Ø1 nada.", { language: "es" }) },
    { text: parseDocument("[ana]1 ve el [mar]. Ø1 nada.", { language: "es" }) },
    { marker: false },
    { with: { ...encoder, precision: "int8" } },
    { with: await loadEncoder({ encoder: await tinyBert({ seed: 2 }) }) },
  ];
  for (const change of changes) assert.ok((await encodes(change)).encoded);
});

test("encoding stops at the highest layer needed, and goes on when a higher one is", async () => {
  await encodes({ layers: [2] });
  const shallow = statSync(cacheFiles()[0]).size;
  assert.not.ok((await encodes({ layers: [1] })).encoded);
  assert.equal(await encodes({ layers: [3] }), { encoded: true, warnings: [] });
  assert.ok(statSync(cacheFiles()[0]).size > shallow);
});

test("of two sweeps that encode one document at once, the higher layers stay", async () => {
  for (const [first, second] of [
    [4, 1],
    [1, 4],
    [4, 3],
    [3, 4],
  ]) {
    rmSync(cachePath("vectors"), { recursive: true, force: true });
    await Promise.all([encodes({ layers: [first] }), encodes({ layers: [second] })]);
    assert.not.ok((await encodes({ layers: [4] })).encoded, `layers ${first} and ${second}`);
  }
});

const DAMAGE = {
  "a flipped bit": (bytes) => bytes.map((byte, at) => (at === bytes.length - 9 ? byte ^ 1 : byte)),
  "a missing end": (bytes) => bytes.subarray(0, -10),
  "no content": () => "",
  "another file's content": () => "x".repeat(5000),
};

for (const [name, damage] of Object.entries(DAMAGE)) {
  test(`a cache entry with ${name} is rebuilt`, async () => {
    await encodes();
    const [file] = cacheFiles();
    const whole = readFileSync(file);
    writeFileSync(file, damage(whole));
    assert.match((await encodes()).warnings.join(), /rebuilding the damaged cache entry/);
    assert.equal(readFileSync(file), whole);
  });
}

test.run();
