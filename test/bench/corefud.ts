// `predict` on corefud-es with its labels removed, scored as the CRAC shared task scores it.
//   node --import tsx test/bench/corefud.ts [--split test] [--model large --model small ...]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { plainTextOf } from "../../src/document/plain-text.js";
import { isSubject } from "../../src/document/syntax.js";
import { writePredictedConllu } from "../../src/formats/conllu/write.js";
import { convert, loadCorpus, predict, score } from "../../src/index.js";
import { membersOf } from "../../src/model/members.js";
import { readTexts } from "../../src/model/resolve.js";
import { readManifest } from "../../src/model/saved.js";
import { chooseModel } from "../../src/model/shipped.js";
import { withFindings } from "../../src/model/tokens.js";
import { groupBy } from "../../src/support/collections.js";
import { ROOT, scratch } from "../helpers/environment.js";

const { values } = parseArgs({
  options: {
    split: { type: "string", default: "test" },
    model: { type: "string", multiple: true, default: ["large", "small"] },
  },
});
const corpus = await loadCorpus("corefud-es", { split: values.split });
const [key, blind, response] = ["key", "blind", "response"].map((name) =>
  join(scratch(), `${name}.conllu`),
);
writeFileSync(key, await convert(corpus));
writeFileSync(
  blind,
  writePredictedConllu(corpus.documents.map((it) => ({ ...it, zeros: [], entities: [] }))),
);

/** The baseline: phrases with one head word are one entity, and a zero or a pronoun joins the nearest subject. */
function chainedByRule({ detection }) {
  let subject;
  const keys = membersOf(detection).map((member) => {
    const isPronoun = ["zero", "pronoun", "relative", "possessive"].includes(member.kind);
    if (!isPronoun && isSubject(member)) subject = member.headSpelling;
    return { member, key: (isPronoun ? subject : member.headSpelling) ?? member };
  });
  const entities = [...groupBy(keys, ({ key }) => key).values()].map((own, at) => ({
    id: `e${at + 1}`,
    mentions: own.flatMap(({ member }) => member.phrase ?? []),
    zeros: own.flatMap(({ member: { zero } }) =>
      zero ? detection.document.zeros.indexOf(zero) : [],
    ),
  }));
  return { detection, entities };
}

async function scored() {
  const { conll, zero, muc, bcub, ceafe, settings } = await score(key, response);
  return { settings, conll, zero, muc, bcub, ceafe };
}

const models = [];
for (const model of values.model) {
  const { run } = await readManifest(await chooseModel({ model }));
  await predict(blind, { model, out: response });
  const name = ["large", "small"].includes(model) ? model : `version ${run.config.systemVersion}`;
  models.push({ model: name, run: run.id, ...(await scored()) });
}
const found = await readTexts(corpus.documents.map(plainTextOf), { model: values.model[0] });
const byRule = corpus.documents.map((it, at) => withFindings(it, chainedByRule(found[at])));
writeFileSync(response, writePredictedConllu(byRule));
models.push({
  model: `same head and nearest subject, on what ${models[0].model} found`,
  ...(await scored()),
});
const { name, checksum, documents } = corpus;
const result = { corpus: name, checksum, split: values.split, documents: documents.length, models };
const text = `${JSON.stringify(result, null, 2)}\n`;
if (values.split === "test") writeFileSync(join(ROOT, "results/benchmarks/corefud.json"), text);
console.log(text);
