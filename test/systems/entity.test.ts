import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isEqual, mapValues } from "es-toolkit";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadCorpus } from "../../src/corpora/load.js";
import { plainTextOf } from "../../src/document/plain-text.js";
import { RELATION_OF_ROLE } from "../../src/document/syntax.js";
import { loadRuns } from "../../src/evaluation/store.js";
import { evaluate } from "../../src/experiments/evaluate.js";
import { predict } from "../../src/experiments/predict.js";
import { loadModel, train } from "../../src/experiments/train.js";
import { PARTS } from "../../src/model/options.js";
import { resolve } from "../../src/model/resolve.js";
import { drawFigures } from "../../src/reports/draw.js";
import { rejects, scratch } from "../helpers/environment.js";
import { useTinyBert } from "../helpers/tiny-bert.js";

// Few positions, so that every document takes several chunks.
await useTinyBert({ width: 32, positions: 128 });
const corpus = await loadCorpus("sample-es");
const model = scratch();
const options = {
  rankers: 2,
  wordUnits: 16,
  pairUnits: 16,
  detectorUnits: 64,
  detectorEpochs: 80,
  epochs: 12,
  batchSize: 1,
  learningRate: 0.01,
};
const run = await train(corpus, { system: "entity", layers: "1+3", options, out: model });
const quiet = { model, onWarning() {} };

test("it learns, and the saved model answers as the fresh one did", async () => {
  const losses = run.record.training.epochs.map(({ loss }) => loss);
  assert.ok(losses.at(-1) < 0.8 * losses[0], `${losses}`);
  const again = await predict(await loadModel(model, {}), corpus.splits.test, "test", {});
  assert.equal(
    again,
    run.predictions.filter(({ split }) => split === "test"),
  );
});

test("typed text gets the answers that the same text gets through the cache", async () => {
  const { reader } = (await loadModel(model, {})).model;
  const [document] = corpus.splits.train;
  const [cached] = await reader.readDocuments([document], {});
  const typed = await reader.readText(plainTextOf(document), {});
  await reader.release();
  assert.ok(cached.zeros.length > 0);
  assert.equal([typed.detection.document, typed.zeros], [cached.detection.document, cached.zeros]);
});

test("gold-zeros asks about every zero, and text counts what was found", async () => {
  const zeros = corpus.splits.train.flatMap((document) => document.zeros).length;
  const [given, rule, text] = [
    await evaluate(corpus, { ...quiet, split: "train" }),
    await evaluate(corpus, { system: "nearest-np", split: "train", setting: "gold-zeros" }),
    await evaluate(corpus, { ...quiet, split: "train", setting: "text" }),
  ];
  assert.equal([given.response, rule.key], [given.key, given.key]);
  assert.ok(rule.response > rule.key);
  assert.equal([text.key, text.detection.key, given.detection], [given.key, zeros, undefined]);
  assert.ok(text.detection.response > 0);
});

test("evaluate records runs that name the model's corpus, and figures draws them", async () => {
  const [out, polish] = [scratch(), await loadCorpus("sample-pl")];
  for (const setting of ["gold-azp", "text"]) await evaluate(polish, { ...quiet, setting, out });
  const runs = await loadRuns({ folder: out });
  assert.equal(
    runs.map(({ record }) => record.config.options.trainedOn),
    ["sample-es", "sample-es"],
  );
  assert.ok(
    runs.every(({ predictions }) => predictions.some((it) => it.traits?.includes("subject"))),
  );
  const names = (await drawFigures({ folder: out })).join();
  for (const name of ["entity.md", "plain-text.md", "reliability.svg"]) assert.match(names, name);
});

test("wrong settings, parts and models are refused with their cause", async () => {
  await rejects(() => evaluate(corpus, { model, setting: "txt" }), /Did you mean text/);
  await rejects(
    () => evaluate(corpus, { system: "salient-cluster", setting: "text" }),
    /made for the setting gold-clusters/,
  );
  await rejects(
    () => evaluate(corpus, { system: "entity", options: { without: "syntax,rech" } }),
    /without\[1\]/,
  );
  const blind = scratch();
  await train(corpus, {
    system: "entity",
    layers: 1,
    options: { ...options, epochs: 1, without: "detectors" },
    out: blind,
  });
  await rejects(() => resolve("Llegó.", { model: blind }), /cannot read plain text/);
  const manifest = join(blind, "model.json");
  writeFileSync(
    manifest,
    readFileSync(manifest, "utf8").replace('"wordUnits": 16', '"wordUnits": 17'),
  );
  await rejects(() => loadModel(blind, {}), /ranker1\/word is not what model.json describes/);
});

test("a run that is interrupted in its second ranker resumes to the same model", async () => {
  const stop = new AbortController();
  let started = 0;
  const onProgress = ({ task, done }) => {
    if (task === "training entity" && done === 0) started++;
    if (started === 2 && done === 5) stop.abort();
  };
  const given = {
    system: "entity",
    layers: 1,
    options: { ...options, epochs: 2, detectorEpochs: 2 },
  };
  const unbroken = await train(corpus, { ...given, out: scratch() });
  await rejects(
    () => train(corpus, { ...given, out: scratch(), onProgress, signal: stop.signal }),
    /aborted/,
  );
  const warnings = [];
  const resumed = await train(corpus, {
    ...given,
    out: scratch(),
    onWarning: (it) => warnings.push(it),
  });
  assert.is(warnings.filter((it) => it.startsWith("resuming")).length, 3);
  assert.equal(resumed.predictions, unbroken.predictions);
});

/** The sample with a flat parse, since two of the parts read one. */
function parsed(document) {
  const sentences = document.sentences.map(({ tokens, phrases }) => ({
    tokens: tokens.map((token, at) => {
      const phrase = phrases.find(({ head }) => head === at);
      const head = at === tokens.length - 1 ? -1 : tokens.length - 1;
      const relation = RELATION_OF_ROLE[phrase?.role ?? "other"];
      return { ...token, upos: phrase ? "NOUN" : "VERB", dependency: { head, relation } };
    }),
  }));
  return { ...document, sentences, syntax: "dependencies" };
}
const splits = mapValues(corpus.splits, (documents) => documents.map(parsed));
const treebank = { ...corpus, splits, documents: Object.values(splits).flat() };

const brief = { ...options, detectorEpochs: 1, rankers: 1, epochs: 1, batchSize: 4 };
const trainedWithout = async (without) => {
  const out = scratch();
  const { predictions } = await train(treebank, {
    system: "entity",
    layers: 1,
    options: { ...brief, without },
    out,
  });
  return { out, predictions };
};
const whole = await trainedWithout([]);

// These change nothing in short, clean Spanish. The tests of links, chains and XLM-R show what they do.
const SILENT_HERE = ["far-matches", "wide-reach", "written-text"];

for (const part of PARTS) {
  test(`without=${part} trains a model that answers the same once saved`, async () => {
    const { out, predictions } = await trainedWithout([part]);
    const again = await predict(await loadModel(out, {}), splits.test, "test", {});
    assert.equal(
      again,
      predictions.filter(({ split }) => split === "test"),
    );
    assert.is(isEqual(predictions, whole.predictions), SILENT_HERE.includes(part));
  });
}

test.run();
