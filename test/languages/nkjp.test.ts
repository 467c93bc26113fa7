import { test } from "uvu";
import * as assert from "uvu/assert";
import { nkjpMorphology } from "../../src/languages/nkjp.js";

test("a past form has gender and number, and leaves person to its ending", () => {
  const { upos, features } = nkjpMorphology("praet:pl:m1:perf");
  assert.equal(
    [upos, features.VerbForm, features.Gender, features.Number, features.Person],
    ["VERB", "Fin", "Masc", "Plur", undefined],
  );
  assert.is(nkjpMorphology("aglt:sg:pri:imperf:wok").features.Person, "1");
});

test("a perfective present form is future", () => {
  const tense = (aspect) => nkjpMorphology(`fin:sg:ter:${aspect}`).features.Tense;
  assert.equal(["imperf", "perf"].map(tense), ["Pres", "Fut"]);
});

test("the lemma tells a pronoun from an adjective", () => {
  assert.is(nkjpMorphology("adj:sg:nom:f:pos", "który").features.PronType, "Int,Rel");
  assert.is(nkjpMorphology("adj:sg:nom:f:pos", "stary").upos, "ADJ");
});

test("an open choice, a governed case and a foreign tag give nothing", () => {
  assert.equal(nkjpMorphology("subst:sg:nom.acc:n").features, { Number: "Sing", Gender: "Neut" });
  assert.equal(nkjpMorphology("prep:loc:nwok"), { upos: "ADP" });
  assert.is(nkjpMorphology("NNS"), undefined);
});

test.run();
