// What a release stored must open in every later one. Never remake these fixtures: when a format
// changes, add a folder for the new version and keep this one passing.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadCorpus } from "../src/corpora/load.js";
import { embedCorpus } from "../src/experiments/embeddings.js";
import { predict } from "../src/experiments/predict.js";
import { loadModel } from "../src/experiments/saved-model.js";
import { countPredictions } from "../src/records/predictions.js";
import { loadRuns } from "../src/records/store.js";
import { cachePath } from "../src/support/paths.js";
import { ROOT } from "./helpers/environment.js";
import { useEmptyCache } from "./helpers/tiny-bert.js";

const STORED = join(ROOT, "test/fixtures/stored-v1");
useEmptyCache();
cpSync(join(STORED, "vectors"), cachePath("vectors"), { recursive: true });
const encoder = join(STORED, "encoder");
const corpus = await loadCorpus(join(STORED, "corpus.txt"));

test("version 1 vectors are found in the cache, so nothing is encoded again", async () => {
  const tasks = new Set();
  await embedCorpus(corpus, { encoder, onProgress: ({ task }) => tasks.add(task) });
  assert.equal([...tasks], ["checking cached vectors"]);
});

for (const system of [
  "paper-compact",
  "crete",
  "entity",
  "zhao-ng",
  "bert-features",
  "bert-finetuned",
]) {
  test(`a version 1 model of ${system} gives the scores of its version 1 record`, async () => {
    const folder = join(STORED, system);
    const [{ record, predictions }] = await loadRuns({ folder });
    const stored = predictions.filter(({ split }) => split === "test");
    assert.is(countPredictions(stored).key, record.splits.test.key);
    const fresh = await predict(
      await loadModel(folder, { encoder }),
      corpus.splits.test,
      "test",
      {},
    );
    const scores = (all) => all.flatMap(({ candidates }) => candidates.map(({ score }) => score));
    assert.ok(new Set(scores(stored)).size > 1);
    assert.is(scores(fresh).length, scores(stored).length);
    scores(fresh).forEach((score, at) => assert.ok(Math.abs(score - scores(stored)[at]) < 1e-3));
  });
}

test.run();
