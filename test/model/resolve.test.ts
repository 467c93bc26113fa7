// These tests use the small shipped model and the real encoder.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { corpusFromNotation } from "../../src/corpora/assemble.js";
import { loadCorpus } from "../../src/corpora/load.js";
import { evaluate } from "../../src/experiments/evaluate.js";
import { LONGEST_TEXT, resolve } from "../../src/model/resolve.js";
import { defineResolver } from "../../src/systems/systems.js";
import { knownFailure, prodrop, rejects, scratch } from "../helpers/environment.js";

const SMALL = { model: "small" };
const POLISH = "Maria wróciła już z Francji. Spędziła tam miesiąc.";

/** Resolves a text, and checks every offset against it. */
async function checked(text) {
  const result = await resolve(text, SMALL);
  const boundaries = new Set([
    text.length,
    ...[...new Intl.Segmenter().segment(text)].map((it) => it.index),
  ]);
  for (const { offset, predicate, antecedent, filler, probability } of result.zeros) {
    assert.ok(boundaries.has(offset) && probability > 0 && probability < 1);
    for (const span of [predicate, antecedent, filler].filter(Boolean)) {
      assert.is(text.slice(span.start, span.end), span.text);
      assert.ok(boundaries.has(span.start) && boundaries.has(span.end));
    }
    assert.ok(!antecedent || antecedent.end <= offset);
  }
  return result;
}

const linksOf = ({ zeros }) =>
  zeros.map(({ predicate, filler }) => `${predicate.text} ${filler?.text}`);

for (const [text, expected] of [
  [POLISH, "Maria wróciła już z Francji. [Maria] Spędziła tam miesiąc."],
  ["王明昨天去了上海，今天又飞往北京。", "王明昨天去了上海，[王明]今天又飞往北京。"],
  [
    "وصل الوزير إلى القاهرة ثم غادر في المساء.",
    "وصل الوزير إلى القاهرة ثم غادر [الوزير] في المساء.",
  ],
  [
    "田中は京都の大学を卒業した。その後、銀行に就職した。",
    "田中は京都の大学を卒業した。その後、銀行に[田中]就職した。",
  ],
]) {
  test(`it fills in ${text}`, async () => assert.is((await checked(text)).filled, expected));
}

test("emoji, combining marks and CRLF shift the offsets and change no link", async () => {
  const text = `👩‍👩‍👧 🇵🇱\r\n\r\n${POLISH.replace(". ", ".\r\n").normalize("NFD")}\r\n`;
  assert.equal(linksOf(await checked(text)), ["Spędziła Maria".normalize("NFD")]);
});

test("Arabic keeps its diacritics", async () => {
  const text = "وَصَلَ الوَزِيرُ إِلَى القَاهِرَةِ ثُمَّ غَادَرَ فِي المَسَاءِ.";
  assert.equal(linksOf(await checked(text)), ["غَادَرَ الوَزِيرُ"]);
});

const BOAT = "Lucía compró un barco. Vive en el puerto desde mayo.";

test("it is the buyer who lives in the harbour, and not the boat", async () => {
  assert.is((await checked(BOAT)).filled, BOAT.replace("Vive", "[Lucía] Vive"));
});

test("a chain holds its apposition, relative and possessive, without their commas", async () => {
  const { entities } = await checked("La ministra, Ana Paz, que llegó ayer, perdió su maleta.");
  const mentions = entities[0].mentions.map(({ text }) => text);
  assert.equal(mentions.slice(1), ["Ana Paz", "que", "su"]);
});

knownFailure(test, "small lets the airport land", async () => {
  const { zeros } = await checked("Ya estoy en el aeropuerto. Te llamo cuando aterrice.");
  assert.is(zeros.at(-1).person, 1);
});

test("scripts may be mixed", async () => {
  const links = linksOf(await checked(`𠮷野家开了一家新店，生意很好。\n\nمرحبا!\n\n${POLISH}`));
  assert.ok(links.includes("Spędziła Maria"), `${links}`);
});

test("a later chunk is read like the first, and text without punctuation is read to its end", async () => {
  const text = `${"El río baja con poca agua este verano. ".repeat(70)}${BOAT}`;
  assert.is(linksOf(await checked(text)).at(-1), linksOf(await checked(BOAT))[0]);
  const { document } = await checked("marta llegó tarde y dijo que estaba cansada ".repeat(80));
  assert.is(document.sentences.flatMap(({ tokens }) => tokens).length, 640);
});

test("empty and English text have no zeros", async () => {
  const english =
    "The harbour reopened on Monday. Officials said that the repairs had cost less than planned, " +
    "and promised a full report. Call the office before you sail. Nora read the notice, shrugged " +
    "and went home. She was tired, so she slept until noon.";
  for (const text of ["", " \r\n", "?!", english])
    assert.equal((await resolve(text, SMALL)).zeros, []);
});

test("too long a text and a wrong language are refused before anything is loaded", async () => {
  const model = "no-such-folder";
  await rejects(
    () => resolve("a".repeat(LONGEST_TEXT + 1), { model }),
    /more than 300,000 characters/,
  );
  await rejects(() => resolve(POLISH, { model, language: "Polish" }), /invalid language/);
});

test("evaluate scores the shipped model unless told otherwise, and it beats the rule", async () => {
  const corpus = await loadCorpus("sample-pl");
  const shipped = await evaluate(corpus, { ...SMALL, split: "test" });
  const rule = await evaluate(corpus, { split: "test", system: "nearest-subject" });
  assert.ok(
    shipped.system === "entity" && shipped.f1 > rule.f1,
    `${shipped.f1} against ${rule.f1}`,
  );
});

test("from plain text it finds most of the sample's zeros, and links them better than a rule", async () => {
  const corpus = await loadCorpus("sample-es");
  const shipped = await evaluate(corpus, { ...SMALL, split: "test", setting: "text" });
  const rule = await evaluate(corpus, { split: "test", setting: "text", system: "nearest-np" });
  assert.equal(rule.detection, shipped.detection);
  assert.ok(shipped.detection.f1 > 0.7 && shipped.f1 > rule.f1 && rule.hits > 0);
});

test("from plain text too, a resolver's scores must be finite", async () => {
  const corpus = corpusFromNotation("[Ana]1 llegó tarde. Ø1 Estaba cansada.", { language: "es" });
  const system = defineResolver({ name: "broken", score: () => NaN });
  await rejects(
    () => evaluate(corpus, { setting: "text", system }),
    /broken must give each candidate a finite score \(zero 0 of those found in /,
  );
});

test("the command needs no TensorFlow, and prints the keys that scripts rely on", () => {
  const env = { PRODROP_BACKEND: "none: loading TensorFlow would fail" };
  const { stdout, stderr } = prodrop(
    ["resolve", "-", "--json", "--lang", "pl", "--model", "small"],
    {
      input: POLISH,
      env,
    },
  );
  assert.is(stderr, "");
  const [{ offset, predicate, antecedent, probability }] = JSON.parse(stdout).zeros;
  assert.equal(
    [offset, predicate, antecedent],
    [29, { start: 29, end: 37, text: "Spędziła" }, { start: 0, end: 5, text: "Maria" }],
  );
  assert.ok(probability > 0.5);
});

test("the command names the cause when it cannot read its file", () => {
  const [legacy, huge] = ["legacy.txt", "huge.txt"].map((name) => join(scratch(), name));
  writeFileSync(legacy, Buffer.from("Hola.\nLleg\xf3.", "latin1"));
  writeFileSync(huge, "a ".repeat(2 * LONGEST_TEXT));
  for (const [file, cause] of [
    [legacy, /legacy.txt:2: is not valid UTF-8/],
    [huge, /huge.txt has more than/],
    ["Llegó.", /no such file/],
  ]) {
    const { status, stderr } = prodrop(["resolve", file]);
    assert.is(status, 1);
    assert.match(stderr, cause);
  }
});

test.run();
