import { test } from "uvu";
import * as assert from "uvu/assert";
import { antecedentsOf, marksOf } from "../../src/document/coreference.js";
import { plainTextOf, predicateWord, readingOf } from "../../src/document/plain-text.js";
import { parseDocument } from "../../src/formats/notation/read.js";
import { matchesHead, matchZeros, withLabels, withPredicates } from "../../src/model/detection.js";
import { TAGS } from "../../src/model/tags.js";
import { targetsOf, UNKNOWN } from "../../src/model/targets.js";
import { detected, tagged } from "../helpers/detections.js";
import { ccl } from "../helpers/reader-fixtures.js";

const plain = parseDocument("[La *jefa de [Ana]2]1:s llegó. Ø1 No ^ha querido comer.", {
  language: "es",
});
const node = (category, start, end, children = []) => ({
  label: "",
  role: "other",
  category,
  start,
  end,
  children,
});
const tree = node("clause", 0, 5, [node("verbal", 1, 3)]);
const labelled = { ...plain, sentences: [plain.sentences[0], { ...plain.sentences[1], tree }] };
const find = (tags) => detected(plainTextOf(labelled), tags);
const ZERO = { subject: true };

test("a predicate matches anywhere in its verb group, once, and in its own role", () => {
  assert.equal(matchZeros(find({ querido: ZERO, comer: ZERO }), labelled), [0, null]);
  assert.equal(matchZeros(find({ ha: ZERO, querido: ZERO }), labelled), [0, null]);
  assert.equal(matchZeros(find({ ha: { object: true } }), labelled), [null]);
});

test("a phrase matches by its head alone, not by holding or lying in the mention", () => {
  const found = find({ jefa: { length: 1 }, Ana: { length: 4, from: 3 }, ha: ZERO });
  const [mention] = antecedentsOf(labelled, 0);
  const verdicts = found.document.sentences[0].phrases.map((it) =>
    matchesHead(found, it, labelled, mention),
  );
  assert.equal(verdicts, [true, false]);
  assert.equal(
    antecedentsOf(withLabels(found, labelled).document, 0).map(({ head }) => head),
    [1],
  );
});

test("a gap without a predicate takes the tagger's, within its own clause", () => {
  const whole = parseDocument("Ø Ya no quiere, dice Ana.", { language: "es" });
  const gaps = { ...whole, zeros: whole.zeros.map((zero) => ({ ...zero, predicate: undefined })) };
  const predicateBy = (document, tags) =>
    withPredicates(document, tagged(plainTextOf(document), tags)).zeros[0].predicate;
  assert.equal([predicateBy(gaps, { quiere: ZERO }), predicateBy(gaps, { dice: ZERO })], [2, 0]);
  assert.is(predicateBy(whole, { quiere: ZERO }), whole.zeros[0].predicate);
  const completed = withPredicates(gaps, tagged(plainTextOf(gaps), { quiere: ZERO, dice: ZERO }));
  assert.equal([...targetsOf(completed).tags.subject.slice(0, 6)], [0, 0, 1, 0, UNKNOWN, 0]);
});

test("the gap is placed where the tagger wants it, before the predicate", () => {
  const [zero] = find({ No: { gap: true }, ha: ZERO }).document.zeros;
  assert.equal([zero.sentence, zero.position, zero.predicate], [1, 0, 1]);
});

test("a verb that KPWr leaves unmarked is no negative; in a fully marked corpus it is", () => {
  const [document] = ccl();
  const { subject } = targetsOf(document).tags;
  const reading = readingOf(document);
  const marked = document.zeros.map((zero) => predicateWord(reading, zero));
  const verbs = document.sentences.flatMap(({ tokens }, at) =>
    tokens.flatMap(({ upos }, token) =>
      upos === "VERB" ? [reading.tokenWords[at][token].start] : [],
    ),
  );
  assert.ok(verbs.length > marked.length && subject.includes(0));
  assert.equal(
    verbs.map((word) => subject[word]),
    verbs.map((word) => (marked.includes(word) ? 1 : UNKNOWN)),
  );
  assert.not.ok(targetsOf(labelled).tags.subject.includes(UNKNOWN));
});

test("what a corpus leaves undecided or unmarked is no target", () => {
  const document = parseDocument("[Ana]1:s vino y Ø:maybe habló. Ø1:3sg:f Salió.", {
    language: "es",
  });
  const { tags } = targetsOf(document);
  assert.equal([...tags.subject], [0, 0, 0, UNKNOWN, 0, 1, 0]);
  // The name takes its gender from its zero, whose Spanish verb shows none.
  assert.equal(
    [0, 5].map((word) => TAGS.Gender[tags.Gender[word]]),
    ["Fem", undefined],
  );
  const marks = { ...marksOf(document), zeros: [] };
  assert.is(targetsOf({ ...document, marks }).tags.subject[1], UNKNOWN);
});

test("a gap without a predicate matches a zero on any verb of its clause, and of no other", () => {
  const given = parseDocument("Ø Ayer no vino, pero llamó.", { language: "es" });
  const labelled = { ...given, zeros: [{ ...given.zeros[0], predicate: undefined }] };
  const found = detected(plainTextOf(labelled), {
    vino: { subject: true },
    llamó: { subject: true },
  });
  assert.equal(matchZeros(found, labelled), [0, null]);
});

test.run();
