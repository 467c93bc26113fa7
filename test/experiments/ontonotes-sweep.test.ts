// A sweep on one language of OntoNotes, with a tiny encoder to keep it quick.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { genreName } from "../../src/reports/results/genre-names.js";
import { ONTONOTES } from "../helpers/corpus-files.js";
import { prodrop, scratch } from "../helpers/environment.js";
import { useTinyBert } from "../helpers/tiny-bert.js";

await useTinyBert();

for (const [language, genres] of [
  ["zh", ["bc", "nw", "wb"]],
  ["ar", ["nw"]],
]) {
  test(`${language}: a sweep runs, and its figures show the genres`, () => {
    const out = scratch();
    const settings = ["--layers", "1,2", "--seeds", "1", "--set", "epochs=1", "--json"];
    const run = prodrop(["sweep", ONTONOTES, "--lang", language, "--out", out, ...settings]);
    assert.is(run.status, 0, run.stderr);
    assert.equal(
      JSON.parse(run.stdout).map(({ layers }) => layers),
      ["1", "2"],
    );
    const drawn = (name) => readFileSync(join(out, "ontonotes/figures", name), "utf8");
    assert.match(drawn("layer-sweep.svg"), "<svg");
    for (const genre of genres) assert.match(drawn("genres.svg"), genreName(genre).split(" ")[0]);
  });
}

test.run();
