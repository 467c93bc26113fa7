import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseDocument } from "../../../src/formats/notation/read.js";
import { problemOf } from "../../../src/experiments/examples.js";
import { clozesOf, queryOf, wordScores } from "../../../src/systems/first-paper/liu-2017.js";
import { chosenIndex } from "../../../src/systems/resolver.js";
import { chooseResolver } from "../../../src/systems/systems.js";
import { smallData } from "../../helpers/baseline-checks.js";
import { useTinyBert } from "../../helpers/tiny-bert.js";

await useTinyBert();

const document = parseDocument("[Ana]1 vio a [Luis]2 . Luego [Ana]1 dijo que Ø1 venía .");
const written = (text) => text.map((token) => token?.form ?? "_").join(" ");

test("a repeated head is blanked, and its earlier use is the answer, whatever the chains", () => {
  const clozes = clozesOf(document);
  assert.equal(
    clozes.map((cloze) => [written(queryOf(cloze)), cloze.gold]),
    [["Luego _ dijo que venía .", [true, false]]],
  );
  assert.equal(clozesOf({ ...document, entities: [] }), clozes);
});

test("a real zero's blank takes no word's place", () => {
  assert.is(written(queryOf(problemOf(document, 0, "gold-azp"))), "Luego Ana dijo que _ venía .");
});

test("attention adds up by word, and the nearest candidate with that word answers", () => {
  const problem = problemOf(document, 0, "gold-azp");
  const scores = wordScores(problem, [0.35, 0.4, 0.25].map(Math.log));
  assert.equal(
    scores.map((score) => Math.exp(score).toFixed(2)),
    ["0.60", "0.40", "0.60"],
  );
  assert.is(chosenIndex(problem, { scores }), 2);
});

const data = await smallData();

async function train(options, work = {}) {
  const own = { units: 2, epochs: 2, pseudoEpochs: 1, ...options };
  const resolver = chooseResolver({ system: "liu-2017", options: own });
  const model = await resolver.train(data, { seed: 1, onWarning() {}, ...work });
  const answers = await model.resolve(data.dev, {});
  model.dispose();
  return { answers, details: model.details, training: model.training };
}

test("adaptation starts from what the pseudo data taught", async () => {
  const [pretrained, fresh] = [await train({}), await train({ pseudoEpochs: 0 })];
  assert.ok(pretrained.details.pseudoExamples > 0);
  assert.is(fresh.details.pseudoExamples, 0);
  assert.is.not(pretrained.training.epochs[0].loss, fresh.training.epochs[0].loss);
});

test("stopped in either step, it ends as an unbroken run does", async () => {
  const unbroken = await train({ pseudoEpochs: 2 });
  for (const step of [/^training liu-2017-pseudo/, /^training liu-2017(,|$)/]) {
    const [controller, warnings] = [new AbortController(), []];
    const onProgress = ({ task, done }) => step.test(task) && done === 1 && controller.abort();
    const stopped = train({ pseudoEpochs: 2 }, { onProgress, signal: controller.signal });
    assert.is(await stopped.catch(({ name }) => name), "AbortError");
    const onWarning = (message) => warnings.push(message);
    assert.equal(await train({ pseudoEpochs: 2 }, { onWarning }), unbroken);
    assert.match(warnings.join(), "resuming after step 1");
  }
});

test.run();
