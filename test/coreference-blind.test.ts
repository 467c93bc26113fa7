// No label may reach a candidate, an input or a score. Every reader and system belongs here.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { candidatesOf } from "../src/document/candidates.js";
import { withoutCoreference } from "../src/document/coreference.js";
import { withDerivedZeros } from "../src/corpora/derived-zeros.js";
import { loadCorpus } from "../src/corpora/load.js";
import { loadEncoder } from "../src/neural/encoder/encoder.js";
import { planDocument } from "../src/neural/encoder/windows.js";
import { examplesOf, problemOf } from "../src/experiments/examples.js";
import { fitModel, planRun } from "../src/experiments/run.js";
import { splitsOf } from "../src/experiments/selection.js";
import { readNotation } from "../src/formats/notation/read.js";
import { queriesOf } from "../src/systems/first-paper/windows.js";
import { chooseResolver, SYSTEM_NAMES } from "../src/systems/systems.js";
import {
  korkor,
  KORKOR,
  multicast,
  MULTICAST,
  mzprt,
  MZPRT,
  treebank,
} from "./helpers/zero-fixtures.js";
import { ONTONOTES } from "./helpers/corpus-files.js";
import { ROOT, scratch, SHARED, withShared } from "./helpers/environment.js";
import { ANCORA, ancora, CCL, ccl, CONLLU, conllu, KNP, knp } from "./helpers/reader-fixtures.js";
import { readContext } from "./helpers/reader-fixtures.js";
import { useTinyBert } from "./helpers/tiny-bert.js";
import { readArchive } from "../src/corpora/archives.js";

await useTinyBert({ layers: 12 });
const encoder = await loadEncoder();

const ANCORA_LABELS = /\s(entity|entityref|coreftype|corefsubtype|homophoricDD)="[^"]*"/g;
const NOTATION = readFileSync(join(ROOT, "data/sample/pl.txt"), "utf8");
const notation = (text) => readNotation(text, readContext("pl.txt")).slice(0, 2);

async function ontoNotes(language, extension, erase = (text) => text) {
  const folder = scratch();
  const others = extension === ".onf" ? /\.(parse|coref)$/ : /\.onf$/;
  cpSync(ONTONOTES, folder, { recursive: true, filter: (path) => !others.test(path) });
  for (const name of readdirSync(folder, { recursive: true })) {
    const path = join(folder, name);
    if (name.endsWith(extension)) writeFileSync(path, erase(readFileSync(path, "utf8")));
  }
  return (await loadCorpus(folder, { language, onWarning() {} })).documents;
}

const withoutChains = (onf) =>
  onf.replace(/^ +coref: .*\n/gm, "").replace(/^ +Chain [^]*?\n\n/gm, "");

/** Each reader's documents with their labels, and with the labels deleted from the file. */
const READERS = {
  AnCora: [ancora(ANCORA, []), ancora(ANCORA.replace(ANCORA_LABELS, ""), [])],
  notation: [notation(NOTATION), notation(NOTATION.replace(/(?<=[\]Ø])\d+(\+\d+)*/g, ""))],
  CorefUD: [conllu(), conllu(CONLLU.replace(/(Entity|Bridge|SplitAnte)=[^|\n]*/g, "Other=1"))],
  CCL: [ccl(), ccl(CCL, "<relations/>")],
  // KNP's other links are what makes a zero, so only coreference can be deleted.
  KNP: [knp(), knp(KNP.replace(/<rel type="=.*?\/>/g, ""))],
  KorKor: [korkor(), korkor(KORKOR.replace(/\t\d+:[\w.]+\t\w+\t/g, "\t_\t_\t"))],
  "Multi-CAST": [multicast(), multicast(MULTICAST.replace(/\b10\d\d\b/g, "∅"))],
  "OntoNotes .coref": [
    await ontoNotes("zh", ".coref"),
    await ontoNotes("zh", ".coref", (text) => text.replace(/<\/?COREF[^>]*>/g, "")),
  ],
  "OntoNotes .onf": [await ontoNotes("ar", ".onf"), await ontoNotes("ar", ".onf", withoutChains)],
};

function inputsOf(document) {
  const queries = queriesOf(document);
  return [queries, planDocument(document, queries, { ...encoder, marker: true })];
}

for (const [name, [labelled, bare]] of Object.entries(READERS)) {
  test(`${name}: deleting the labels changes no candidate or input`, () => {
    assert.ok(examplesOf(labelled, "gold-azp").some(({ gold }) => gold.includes(true)));
    assert.not.equal(...[bare, labelled].map((all) => all.map(({ entities }) => entities)));
    assert.equal(bare.map(inputsOf), labelled.map(inputsOf));
  });
}

test("mZPRT: the marks change no word, and the pronouns reach no resolver", () => {
  const [marked, unmarked] = [mzprt(), mzprt(MZPRT.replace(/<.{1,3}>_\w{1,2}/g, ""))];
  assert.ok(marked.every(({ zeros }) => zeros.length > 0));
  assert.equal(...[unmarked, marked].map((all) => all.map(({ sentences }) => sentences)));
  const other = mzprt(MZPRT.replace(/<.{1,3}>_/g, "<她们>_"));
  assert.equal(other.map(withoutCoreference), marked.map(withoutCoreference));
});

test("no zero's person, and no undecided verb, reaches a resolver", () => {
  const derived = withDerivedZeros(
    treebank("es", "Llegué/VERB/0/root/Fin,1,Sing", "Ven/VERB/0/root/Fin,2,Imp"),
  );
  assert.is(derived.undecided.length, 1);
  for (const document of [derived, ...korkor(), ...multicast(), ...mzprt()]) {
    const LABELS = /"(person|number|gender|pronoun|undecided|speaker)":/;
    assert.match(JSON.stringify(document), LABELS);
    assert.not.match(JSON.stringify(problemOf(document, 0, "gold-clusters")), LABELS);
  }
});

withShared(test)("real AnCora files read the same without their labels", async () => {
  const archive = join(SHARED, "corpora/ancora-es.tar.gz");
  const files = await readArchive(archive, "tar", (path) => /\/\d*7_\d+\.tbf\.xml$/.test(path));
  assert.ok(files.length > 50);
  for (const { bytes } of files) {
    const text = new TextDecoder().decode(bytes);
    const [[labelled], [bare]] = [ancora(text, []), ancora(text.replace(ANCORA_LABELS, ""), [])];
    assert.ok(JSON.stringify(bare) === JSON.stringify({ ...labelled, entities: [] }));
  }
});

/** Where overt chains are given, what must not matter is the zeros' links and all they leave. */
function withoutZeroLinks(document) {
  const chains = document.entities.filter(({ mentions }) => mentions.length > 1);
  return { ...document, entities: chains.map((chain) => ({ ...chain, zeros: [] })).reverse() };
}

const SMALL = {
  units: [8, 8, 8],
  epochs: 1,
  score: "linear",
  trees: 10,
  detectorEpochs: 1,
  rankers: 1,
};
const SMALL_OF = {
  "yin-2016": { units: 2 },
  "yin-2017": { units: 2 },
  "liu-2017": { units: 2, pseudoEpochs: 1 },
  "yin-2018": { units: 2 },
  "bert-features": { units: 2 },
  "bert-finetuned": { blocks: 1 },
};
const sample = await loadCorpus("sample-pl");

for (const system of SYSTEM_NAMES) {
  test(`${system}: deleting the labels changes no zero's scores`, async () => {
    const own = chooseResolver({ system }).options;
    const small = Object.entries({ ...SMALL, ...SMALL_OF[system] });
    const options = Object.fromEntries(small.filter(([name]) => name in own));
    const plan = await planRun(sample, { system, options });
    const { setting } = plan.resolver;
    const model = await fitModel(plan, splitsOf(sample, plan.resolver));
    // In gold-azp the labelled document itself goes in, so the system is tested and not the view.
    const ask = (document, zero, index) =>
      setting === "gold-azp"
        ? { document, zero, candidates: candidatesOf(document, zero) }
        : problemOf(document, index, setting);
    const answers = (documents) =>
      model.resolve(
        documents.flatMap((it) => it.zeros.map((zero, at) => ask(it, zero, at))),
        {},
      );
    for (const [labelled, bare] of Object.values(READERS)) {
      const expected = await answers(labelled);
      assert.ok(expected.some(({ scores }) => scores.length > 0));
      assert.equal(
        await answers(setting === "gold-azp" ? bare : labelled.map(withoutZeroLinks)),
        expected,
      );
    }
  });
}

test.run();
