// What a release stored must open in every later one. Never remake these fixtures: when a format
// changes, add a folder for the new version and keep this one passing.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { embedCorpus, evaluate, loadCorpus, loadRuns, resolve } from "../src/index.js";
import { ROOT, scratch } from "./helpers/environment.js";
import { useEmptyCache } from "./helpers/tiny-bert.js";

const STORED = join(ROOT, "test/fixtures/stored-v1");
// The chen-ng model names its word vectors by a path, which is relative to this folder.
process.chdir(STORED);
useEmptyCache();
const encoder = join(STORED, "encoder");
const corpus = await loadCorpus(join(STORED, "corpus.txt"));
const stories = await loadCorpus(join(STORED, "stories.txt"));

function useVectors(...folders) {
  useEmptyCache();
  for (const folder of folders) {
    cpSync(join(STORED, folder), join(process.env.PRODROP_CACHE, "vectors"), { recursive: true });
  }
}

/** Runs `work` with a cache that holds only a stored folder, and tells whether it had to encode. */
async function encodes(folder, work) {
  useVectors(folder);
  const tasks = new Set();
  await work({ encoder, onProgress: ({ task }) => tasks.add(task) });
  assert.ok(tasks.has("checking cached vectors"));
  return tasks.has("embedding");
}

test("version 1 vectors are found in the cache, so nothing is encoded again", async () => {
  const work = (options) => embedCorpus(corpus, options);
  assert.is(await encodes("vectors", work), false);
  assert.is(await encodes("vectors-layers", work), true);
});

for (const [kind, name] of [
  ["word vectors", "entity"],
  ["piece states", "bert-features"],
]) {
  test(`version 1 ${kind}, a file for each layer, are not encoded again`, async () => {
    const model = join(STORED, name);
    const work = (options) => evaluate(corpus, { ...options, model, onWarning() {} });
    assert.is(await encodes("vectors-layers", work), false);
    assert.is(await encodes("vectors", work), true);
  });
}

for (const [name, source = corpus] of [
  ["paper-compact"],
  ["crete"],
  ["entity"],
  ["entity-without"],
  ["entity-tagger", stories],
  ["zhao-ng"],
  ["chen-ng"],
  ["bert-features"],
  ["bert-finetuned"],
]) {
  test(`a version 1 model of ${name} gives the scores of its version 1 record`, async () => {
    // So that the scores also show that the stored vectors are read rightly.
    useVectors("vectors", "vectors-layers");
    const [model, out] = [join(STORED, name), scratch()];
    const { key } = await evaluate(source, { model, encoder, split: "test", out });
    const [[run], [again]] = [await loadRuns({ folder: model }), await loadRuns({ folder: out })];
    assert.is(key, run.record.splits.test.key);
    const [stored, fresh] = [run, again].map(({ predictions }) =>
      predictions
        .filter(({ split }) => split === "test")
        .flatMap(({ candidates }) => candidates.map(({ score }) => score)),
    );
    assert.ok(new Set(stored).size > 1);
    assert.is(fresh.length, stored.length);
    fresh.forEach((score, at) => assert.ok(Math.abs(score - stored[at]) < 1e-3));
  });
}

for (const version of [1, 2]) {
  test(`a version ${version} entity model gives its own answers to plain text`, async () => {
    const model = join(ROOT, `test/fixtures/stored-v${version}/entity-tagger`);
    const answers = JSON.parse(readFileSync(join(model, "answers.json"), "utf8"));
    // Later releases may say more of a zero or a span, so only version 1's keys are compared.
    const span = (it) => it && { start: it.start, end: it.end, text: it.text };
    const findings = ({ offset, role, predicate, antecedent, filler }) => [
      offset,
      role,
      ...[predicate, antecedent, filler].map(span),
    ];
    assert.ok(answers.some(({ zeros }) => zeros.some(({ antecedent }) => antecedent)));
    for (const stored of answers) {
      const { filled, zeros, entities } = await resolve(stored.text, {
        model,
        encoder,
        language: "es",
      });
      assert.is(filled, stored.filled);
      if (version > 1) assert.equal(entities, stored.entities);
      assert.equal(zeros.map(findings), stored.zeros.map(findings));
      zeros.forEach(({ probability }, at) =>
        assert.ok(Math.abs(probability - stored.zeros[at].probability) < 1e-3),
      );
    }
  });
}

test.run();
