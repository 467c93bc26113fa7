import { test } from "uvu";
import * as assert from "uvu/assert";
import { readingOf, wordText } from "../../src/document/plain-text.js";
import { parseDocument } from "../../src/formats/notation/read.js";
import { answerOf } from "../../src/model/answers.js";
import { isRightLink, labelsOf } from "../../src/model/ranker-training.js";
import { linkZeros } from "../../src/model/links.js";
import { membersOf } from "../../src/model/members.js";
import { pairsOf } from "../../src/model/pairs.js";
import { ENTITY } from "../../src/model/options.js";

const read = (text) => readingOf(parseDocument(text, { language: "es" }));
const reading = read("[Ana]1:s vio a [Luis]2. [Ella]1:s rio. Ø1 Salió. Ø1 Volvió. Ø Llueve.");
const nameOf = ({ head }) => wordText(reading.text, head);
const member = (name) => membersOf(reading).find((it) => nameOf(it) === name);
const UNCHANGED = { "gold-azp": [0, 1], "gold-zeros": [0, 1] };

/** Links with made-up probabilities. A phrase that is not listed has no antecedent. */
function linked(table, options = ENTITY) {
  const choicesOf = async (_, anaphors) =>
    anaphors.map((it) => {
      const given = Object.entries(table[nameOf(it)] ?? { [nameOf(it)]: 1 });
      return new Map([[it, 0], ...given.map(([name, share]) => [member(name), share])]);
    });
  return linkZeros(reading, { choicesOf }, options);
}

test("a link to a zero is followed to that zero's own antecedent", async () => {
  const [, second] = await linked({ Salió: { Luis: 1 }, Volvió: { Salió: 0.6, Ana: 0.4 } });
  assert.equal([nameOf(second.best.member), second.best.share], ["Luis", 0.6]);
});

test("the mentions of one chain pool their shares", async () => {
  const table = { Ella: { Ana: 1 }, Salió: { Ana: 0.25, Ella: 0.375, Luis: 0.375 + 2 ** -20 } };
  const [{ best }] = await linked(table);
  assert.equal(best.chain(), [member("Ella").phrase, member("Ana").phrase]);
  const [apart] = await linked(table, { ...ENTITY, without: ["chains"] });
  assert.is(nameOf(apart.best.member), "Luis");
});

test("a predicate's two zeros never take one phrase", async () => {
  const both = read("[Ana]1:s compró [pan]2:o. Ø1 Ø2:o ^^Comió.");
  const [ana, pan] = membersOf(both);
  const choicesOf = async (_, anaphors) =>
    anaphors.map((it) => {
      const share = it.role === "object" ? 0.9 : 0.6;
      return new Map(
        it.zero
          ? [
              [pan, share],
              [ana, 1 - share],
            ]
          : [[it, 1]],
      );
    });
  const links = await linkZeros(both, { choicesOf }, ENTITY);
  assert.equal(
    links.map(({ best }) => best.member.index),
    [ana.index, pan.index],
  );
});

test("no antecedent is an answer only where the zero may lack one", async () => {
  const [, , link] = await linked({ Llueve: { Llueve: 0.75, Ana: 0.1875, Luis: 0.0625 } });
  assert.is(answerOf(link, "real", UNCHANGED).chosen, null);
  const forced = answerOf(link, "anaphoric", UNCHANGED);
  assert.is(forced.candidates[forced.chosen], member("Ana").phrase);
  assert.ok(Math.abs(forced.probability - 0.75) < 1e-9);
});

test("right links are to the entity's mentions and zeros, or for a lone zero to itself", () => {
  const right = (name) =>
    pairsOf(reading, member(name), ENTITY)
      .filter(({ anaphor, antecedent }) => isRightLink(labelsOf(reading), anaphor, antecedent))
      .map(({ antecedent }) => nameOf(antecedent));
  assert.equal(["Volvió", "Llueve", "Ella", "Ana"].map(right), [
    ["Salió", "Ella", "Ana"],
    ["Llueve"],
    ["Ana"],
    ["Ana"],
  ]);
});

test("reach is bounded however long the text, yet holds its opening; the paper's is three sentences", () => {
  const long = read(`[Ana]1:s llegó. ${"[Uno]:s vio [otro]. ".repeat(400)}Ø1 Salió.`);
  const reach = (without) => pairsOf(long, membersOf(long).at(-1), { ...ENTITY, without });
  assert.ok(reach([]).length < 60);
  assert.is(reach([]).at(-1).antecedent.index, 0);
  assert.is(reach(["reach", "no-antecedent"]).length, 4);
});

test("an overt phrase reaches one that is spelt like it, however far back", () => {
  const long = read(
    `[Uno] [dos] [tres]. Vi [el barco]1. ${"[Uno]:s vio [otro]. ".repeat(200)}Vendí [el barco]1.`,
  );
  const reaches = (without) =>
    pairsOf(long, membersOf(long).at(-1), { ...ENTITY, without }).some(
      ({ antecedent }) => antecedent.index === 3,
    );
  assert.equal([reaches([]), reaches(["far-matches"])], [true, false]);
});

test.run();
