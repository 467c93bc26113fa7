import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadCorpus } from "../../../src/corpora/load.js";
import { problemOf } from "../../../src/experiments/examples.js";
import { fitModel, planRun } from "../../../src/experiments/run.js";
import { parseDocument } from "../../../src/formats/notation/read.js";
import { attributesOf, salienceRanks } from "../../../src/systems/first-paper/chen-ng-2015.js";
import { chosenIndex } from "../../../src/systems/resolver.js";
import { chooseResolver } from "../../../src/systems/systems.js";
import { ONTONOTES } from "../../helpers/corpus-files.js";
import { rejects, scratch } from "../../helpers/environment.js";

const system = "chen-ng-2015";

async function learned(corpus, { train, dev }, options = {}) {
  const [plan, folder] = [await planRun(corpus, { system, options }), scratch()];
  await (await fitModel(plan, new Map(Object.entries({ train, dev })))).save(folder);
  return JSON.parse(readFileSync(join(folder, "counts.json"), "utf8"));
}

for (const [source, language] of [[ONTONOTES, "zh"], [ONTONOTES, "ar"], ["sample-es"]]) {
  test(`${language ?? source}: it learns the same with all chains erased`, async () => {
    const corpus = await loadCorpus(source, { language, onWarning() {} });
    const erase = (documents) => documents.map((document) => ({ ...document, entities: [] }));
    const { train, dev } = corpus.splits;
    assert.ok(train.some(({ entities }) => entities.length > 0));
    const counts = await learned(corpus, corpus.splits);
    assert.equal(await learned(corpus, { train: erase(train), dev: erase(dev) }), counts);
    assert.not.equal(await learned(corpus, corpus.splits, { iterations: 1 }), counts, "EM moves");
  });
}

/** A sentence of one-word phrases and a verb, each word as `form/UPOS/Number`, with a zero on the verb. */
function sentence(...words) {
  const tokens = words.map((word) => {
    const [form, upos, Number] = word.split("/");
    return { form, upos, spaceAfter: true, features: { Number, Person: "3" } };
  });
  const verb = words.length - 1;
  const phrases = tokens
    .slice(0, verb)
    .map((_, head) => ({ sentence: 0, start: head, end: head + 1, head, role: "other" }));
  const zero = { sentence: 0, position: verb, predicate: verb, marking: "verb", role: "subject" };
  const sentences = [{ tokens, phrases }];
  return { id: "a", language: "es", syntax: "phrases", sentences, zeros: [zero], entities: [] };
}

test("a zero is tried only as the pronouns that its verb allows", async () => {
  const documents = ["Sing", "Plur"].map((number) =>
    sentence("gato/NOUN/Sing", "perros/NOUN/Plur", `v/VERB/${number}`),
  );
  const model = await chooseResolver({ system }).train({ documents }, { seed: 1 });
  const problems = documents.map((document) => problemOf(document, 0, "gold-azp"));
  const answers = await model.resolve(problems, {});
  assert.equal(
    answers.map((answer, at) => chosenIndex(problems[at], answer)),
    [0, 1],
  );
});

test("a Chinese pronoun's form gives its gender and animacy, and a Spanish one no animacy", () => {
  const read = (language, form) => {
    const document = { ...sentence(`${form}/PRON/Sing`, "v/VERB"), language };
    const { gender, animacy } = attributesOf(document, document.sentences[0].phrases[0]);
    return [gender, animacy];
  };
  assert.equal(read("zh", "她"), ["feminine", "animate"]);
  assert.equal(read("zh", "它"), ["neuter", "inanimate"]);
  assert.equal(read("es", "Él"), ["masculine", undefined]);
});

test("salience adds up over a word's mentions, and halves with each sentence", () => {
  const document = parseDocument("Vi [A] y [B] . Vi [C] y [B] y Ø fue .");
  const problem = problemOf(document, 0, "gold-azp");
  const candidates = problem.candidates.map((phrase) => ({ ...phrase, role: "other" }));
  assert.equal(salienceRanks({ ...problem, candidates }), [3, 1, 2, 1]);
});

test("nothing to learn from, and a damaged model, are named", async () => {
  const [resolver, folder] = [chooseResolver({ system }), scratch()];
  await rejects(
    () => resolver.train({ documents: [] }, { seed: 1 }),
    /no training pronoun or zero/,
  );
  writeFileSync(join(folder, "counts.json"), '{"link 1": "many"}');
  await rejects(() => resolver.load(folder, { seed: 1 }), /counts\.json/);
});

test.run();
