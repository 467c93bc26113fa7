import { test } from "uvu";
import * as assert from "uvu/assert";
import { antecedentsOf } from "../../src/document/coreference.js";
import { spanText } from "../../src/document/text.js";
import { readConllu } from "../../src/formats/conllu/read.js";
import { toCorefUD } from "../../src/model/resolution.js";
import { resolve } from "../../src/model/resolve.js";
import { unless } from "../helpers/environment.js";
import { readContext } from "../helpers/reader-fixtures.js";
import { NAME, stubReader } from "../helpers/stub-reader.js";
import { validatorErrors, validatorMissing } from "../helpers/udapi.js";

/** `chain` names the heads of the first zero's chain, the nearest first. */
function resolved(text, tags, chain, options) {
  const verb = Object.keys(tags).find((word) => tags[word].subject);
  return resolve(text, {
    reader: stubReader({ ...tags, [verb]: { ...tags[verb], chain } }),
    ...options,
  });
}

const ZERO = { subject: true, gap: true };
const SPANISH = "Ana Paz llegó. La nueva jefa, que ríe, habló. Ella calló.\r\nNo volvió. Llueve.";
const TAGS = {
  Ana: { length: 2, kind: "person" },
  jefa: { length: 7, from: 2 },
  Ella: { length: 1, kind: "pronoun" },
  No: { gap: true },
  volvió: { subject: true },
  Llueve: ZERO,
};
const fillerOf = async (...chain) => (await resolved(SPANISH, TAGS, chain)).zeros[0].filler.text;

test("the filler is the chain's name, else its fullest phrase without its clauses, else a pronoun", async () => {
  assert.equal(
    [await fillerOf("Ella", "jefa", "Ana"), await fillerOf("Ella", "jefa"), await fillerOf("Ella")],
    ["Ana Paz", "La nueva jefa", "Ella"],
  );
});

for (const [kind, text, tags, chain, filled] of [
  [
    "a name in apposition is the filler",
    "La jefa, Ana Paz, llegó. Calló.",
    { jefa: { length: 6, from: 1 }, Ana: { length: 2, kind: "person" }, Calló: ZERO },
    ["jefa"],
    "[Ana Paz] Calló",
  ],
  [
    "so it is where the tagger takes its commas for part of it",
    "La jefa, Ana Paz, llegó. Calló.",
    { jefa: { length: 6, from: 1 }, Ana: { length: 4, from: 1, kind: "person" }, Calló: ZERO },
    ["jefa"],
    "[Ana Paz] Calló",
  ],
  [
    "a title keeps its name",
    "Vino el Sr. J. Mora. Calló.",
    { Sr: { length: 2, from: 1 }, Calló: ZERO },
    ["Sr"],
    "[el Sr. J. Mora] Calló",
  ],
  [
    "a title of the text's own language ends no sentence",
    "Ieri è arrivato il dott. Bruni con la moglie. Tace da allora.",
    { dott: { length: 4, from: 1 }, Tace: ZERO },
    ["dott"],
    "[il dott. Bruni] Tace",
  ],
  [
    "Chinese gets no space",
    "老师来了，休息。",
    { 老师: { length: 1 }, 休息: ZERO },
    ["老师"],
    "，[老师]休息",
  ],
  [
    "no gap parts a phrase from its postposition",
    "老师来了，下课以后休息。",
    { 老师: { length: 1 }, 以后: { gap: true }, 休息: { subject: true } },
    ["老师"],
    "下课以后[老师]休息",
  ],
  [
    "an Arabic filler follows its verb and loses its conjunction",
    "والوزير هنا ثم غادر.",
    { والوزير: { length: 1 }, غادر: ZERO },
    ["والوزير"],
    "غادر [الوزير].",
  ],
  [
    "a Persian filler goes before its verb",
    "معلم به خانه رسید و بعد از شام خوابید.",
    { معلم: { length: 1 }, خوابید: ZERO },
    ["معلم"],
    "[معلم] خوابید",
  ],
  [
    "a filler has no markup, emoji or line break",
    "🎉**Ana\nPaz** vino hoy. Calló.",
    { Ana: { length: 2 }, Calló: ZERO },
    ["Ana"],
    "🎉**Ana\nPaz** vino hoy. [Ana Paz] Calló.",
  ],
]) {
  test(kind, async () => assert.match((await resolved(text, tags, chain)).filled, filled));
}

test("fillers go into the gaps, and the text is otherwise untouched", async () => {
  const { filled, zeros, entities, language } = await resolved(SPANISH, TAGS, ["Ella", "Ana"]);
  assert.is(filled, SPANISH.replace("No ", "[Ana Paz] No ").replace("Llueve", "[Ø] Llueve"));
  assert.equal(
    zeros.map(({ antecedent, entity }) => [antecedent?.text, entity]),
    [
      ["Ella", 0],
      [undefined, null],
    ],
  );
  assert.equal(
    entities.map(({ mentions }) => mentions.map(({ text }) => text)),
    [["Ana Paz", "Ella"]],
  );
  assert.is(language, "es");
});

test("a threshold leaves a zero out of everything", async () => {
  const tags = { ...TAGS, volvió: { subject: true, probability: 0.4 } };
  const { zeros, filled, entities, document } = await resolved(SPANISH, tags, ["Ana"], {
    threshold: 0.5,
  });
  assert.equal([zeros.length, document.zeros.length, entities], [1, 1, []]);
  assert.is(filled, SPANISH.replace("Llueve", "[Ø] Llueve"));
});

test("code points count an emoji once", async () => {
  const text = "😀😀 Ana vino. 😀 Calló.";
  const options = { offsets: "codepoints" };
  const [zero] = (await resolved(text, { Ana: NAME, Calló: ZERO }, ["Ana"], options)).zeros;
  assert.equal([zero.offset, zero.antecedent], [15, { start: 3, end: 6, text: "Ana" }]);
});

test("without a language there is no pronoun, and a sentence may have a language of its own", async () => {
  const reader = stubReader({ Voy: { zero: "1s" }, Tengo: { zero: "1s" }, Jestem: { zero: "1s" } });
  const pronouns = async (text, language) => {
    const result = await resolve(text, { reader, language });
    return [result.language, ...result.zeros.map(({ pronoun }) => pronoun)];
  };
  assert.equal(await pronouns("Voy"), [null, null]);
  assert.equal(await pronouns("Voy", "es"), ["es", "yo"]);
  const mixed =
    "Tengo que comprar el pan y las naranjas para la cena de esta noche. Jestem już głodny.";
  assert.equal(await pronouns(mixed), ["es", "yo", "ja"]);
});

test("CorefUD reads back with the same zeros and chains, in the input's own letters", async () => {
  const result = await resolved(SPANISH, TAGS, ["Ella", "Ana"]);
  const [document] = readConllu(toCorefUD(result), readContext("a.conllu"));
  assert.equal(
    document.zeros.map(({ position, predicate }) => [position, predicate]),
    [
      [0, 1],
      [0, 0],
    ],
  );
  assert.equal(
    antecedentsOf(document, 0).map((it) => spanText(document, it)),
    ["Ana Paz", "Ella"],
  );
  assert.is(toCorefUD(await resolved(" ", {})), "");
  assert.match(toCorefUD(await resolved("HOY LLUEVE.", {})), "2\tLLUEVE\t");
});

unless(validatorMissing, test)("the CorefUD is valid", async () => {
  assert.is(validatorErrors(toCorefUD(await resolved(SPANISH, TAGS, ["Ella", "Ana"]))), "");
});

test("a mention that crosses an earlier one of its chain stays out of CorefUD", async () => {
  const tags = { uno: { length: 5 }, dos: { length: 1 }, cuatro: { length: 4 }, Vino: ZERO };
  const text = "Hoy uno dos tres cuatro cinco seis siete. Vino.";
  const written = toCorefUD(await resolved(text, tags, ["cuatro", "dos", "uno"]));
  const [document] = readConllu(written, readContext("a.conllu"));
  assert.equal(
    antecedentsOf(document, 0).map((it) => spanText(document, it)),
    ["uno dos tres cuatro cinco", "dos"],
  );
});

test.run();
