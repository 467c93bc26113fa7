import { test } from "uvu";
import * as assert from "uvu/assert";
import { plainTextOf, readingOf, wordText } from "../../src/document/plain-text.js";
import { parseDocument } from "../../src/formats/notation/read.js";
import { entitiesOf } from "../../src/model/chains.js";
import { withLabels } from "../../src/model/detection.js";
import { linkZeros } from "../../src/model/links.js";
import { membersOf } from "../../src/model/members.js";
import { ENTITY } from "../../src/model/options.js";
import { pairsOf } from "../../src/model/pairs.js";
import { detected } from "../helpers/detections.js";

const document = parseDocument("Habló la jefa , Ana , que ríe . Perdió su barco .", {
  language: "es",
});
const reading = detected(plainTextOf(document), {
  jefa: { from: 1, length: 7 },
  Ana: { length: 1 },
  que: { inner: "relative" },
  Perdió: { subject: true },
  su: { inner: "possessive" },
  barco: { from: 1, length: 2 },
});
const nameOf = ({ head }) => wordText(reading.text, head);
const member = (name) => membersOf(reading).find((it) => nameOf(it) === name);
const reachOf = (name, options = ENTITY) =>
  pairsOf(reading, member(name), options)
    .map(({ antecedent }) => nameOf(antecedent))
    .slice(1);

const LINKS = { Ana: "jefa", que: "Ana", Perdió: "Ana", su: "Perdió" };
const ranking = {
  choicesOf: async (_, anaphors) =>
    anaphors.map(
      (it) =>
        new Map([
          [it, 0],
          [member(LINKS[nameOf(it)] ?? nameOf(it)), 1],
        ]),
    ),
};

test("a phrase reaches the one that holds it, and never the other way round", () => {
  assert.equal([reachOf("Ana"), reachOf("jefa")], [["jefa"], []]);
  assert.equal(reachOf("Ana", { ...ENTITY, without: ["inner-mentions"] }), []);
});

test("a possessive reaches zeros, and no zero reaches a relative or a possessive", () => {
  assert.equal(reachOf("su"), ["barco", "Perdió", "jefa", "Ana"]);
  assert.equal(reachOf("Perdió"), ["jefa", "Ana"]);
});

test("a name reaches a far phrase that holds it, which is no subject and has another head", () => {
  const between = "Hay [pan]. ".repeat(40);
  const long = readingOf(
    parseDocument(`${between}Vi [un libro de Paz]. ${between}Vino [Paz].`, { language: "es" }),
  );
  const reaches = (without) =>
    pairsOf(long, membersOf(long).at(-1), { ...ENTITY, without }).some(
      ({ antecedent }) => antecedent.headSpelling === "libro",
    );
  assert.equal([reaches([]), reaches(["wide-reach"])], [true, false]);
});

test("appositions, relatives and possessives join their chain", async () => {
  const [{ best }] = await linkZeros(reading, ranking, ENTITY);
  assert.equal(best.chain(), [member("Ana").phrase, member("jefa").phrase]);
  const entities = await entitiesOf(
    reading,
    ranking,
    [{ antecedent: best.member, referent: {} }],
    ENTITY,
  );
  const headOf = ({ sentence, head }) => reading.document.sentences[sentence].tokens[head].form;
  assert.equal(
    entities.map(({ mentions, zeros }) => [mentions.map(headOf), zeros]),
    [[["jefa", "Ana", "que", "su"], [0]]],
  );
});

test("text without tags teaches nothing of relatives and possessives, which it does not mark", () => {
  assert.equal([reading.inner.size, withLabels(reading, document).inner.size], [2, 0]);
});

test.run();
