// The five systems between Zhao and Ng's and BERT, but for what only one of them does.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadCorpus } from "../../../src/corpora/load.js";
import { examplesOf } from "../../../src/experiments/examples.js";
import { fitModel, planRun } from "../../../src/experiments/run.js";
import { splitsOf } from "../../../src/experiments/selection.js";
import { localTexts } from "../../../src/systems/first-paper/yin-2016.js";
import { chooseResolver } from "../../../src/systems/systems.js";
import { largestDifference, smallData } from "../../helpers/baseline-checks.js";
import { ONTONOTES } from "../../helpers/corpus-files.js";
import { scratch } from "../../helpers/environment.js";
import { useTinyBert } from "../../helpers/tiny-bert.js";

await useTinyBert();

const NETWORKS = ["yin-2016", "yin-2017", "liu-2017", "yin-2018"];
const SMALL = { units: 4, epochs: 1 };

for (const language of ["zh", "ar"]) {
  const corpus = await loadCorpus(ONTONOTES, { language, onWarning() {} });
  const problems = examplesOf(corpus.splits.test, "gold-azp");
  for (const system of ["chen-ng-2015", ...NETWORKS]) {
    test(`${system} trains, saves and loads on OntoNotes' ${language}`, async () => {
      const plan = await planRun(corpus, {
        system,
        options: NETWORKS.includes(system) ? SMALL : {},
      });
      const [model, folder] = [await fitModel(plan, splitsOf(corpus, plan.resolver)), scratch()];
      await model.save(folder);
      // Another seed, so that only what was saved can give the same scores.
      const loaded = await plan.resolver.load(folder, { seed: 2 });
      const answers = await model.resolve(problems, {});
      assert.equal(await loaded.resolve(problems, {}), answers);
      const scores = answers.flatMap((answer) => answer.scores);
      assert.is(scores.length, problems.flatMap(({ candidates }) => candidates).length);
      assert.ok(scores.every(Number.isFinite) && new Set(scores).size > 1);
    });
  }
}

const data = await smallData();
const trained = (system, options) =>
  chooseResolver({ system, options: { ...SMALL, ...options } }).train(data, { seed: 1 });
const scoresOf = async (model, problems) =>
  (await model.resolve(problems, {})).flatMap(({ scores }) => scores);

for (const system of NETWORKS) {
  test(`${system} scores a zero the same alone as in a batch`, async () => {
    const [model, alone] = [await trained(system), []];
    for (const problem of data.train) alone.push(...(await scoresOf(model, [problem])));
    assert.ok(largestDifference(alone, await scoresOf(model, data.train)) < 1e-5);
  });
}

test("each hop of yin-2017 changes its attention", async () => {
  const [folder, found] = [scratch(), []];
  await (await trained("yin-2017")).save(folder);
  for (const hops of [0, 1, 2]) {
    const resolver = chooseResolver({ system: "yin-2017", options: { ...SMALL, hops } });
    found.push(await scoresOf(await resolver.load(folder, { seed: 1 }), data.train));
  }
  assert.ok([1, 2].every((hop) => largestDifference(found[hop], found[hop - 1]) > 1e-4));
});

test("a candidate's local texts stop at its sentence's edges", () => {
  const texts = localTexts([..."abcd"], { start: 1, end: 3, head: 2 });
  assert.equal(
    texts.map((text) => text.map((word) => word ?? "_").join("")),
    ["c", "b", "c", "_", "a", "d", "_", "a", "d", "bc"],
  );
});

test.run();
