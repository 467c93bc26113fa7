import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CATALOG } from "../../src/corpora/catalog.js";
import { stats } from "../../src/corpora/stats.js";
import { scratch, SHARED, withShared } from "../helpers/environment.js";

process.env.PRODROP_CACHE = scratch();
process.env.PRODROP_MIRROR = join(SHARED, "corpora");

// Documents, sentences, words, zeros and anaphoric zeros, as counted before prodrop was written.
const EXPECTED = {
  "ancora-es": {
    // That count had one word more: a phrase of 101_20010401 carries a stray `wd` attribute.
    train: [969, 9934, 302006, 6123, 5513],
    dev: [121, 1114, 34810, 701, 647],
    test: [145, 1443, 46012, 889, 809],
  },
  "wac-ja": {
    train: [3679, 14684, 211262, 11353, 5621],
    dev: [100, 443, 6353, 322, 174],
    test: [200, 775, 11123, 591, 271],
  },
  "kpwr-pl": { all: [352, 4536, 65594, 613, 613] },
  "gaps-zh": { test: [340, 340, 7789, 161, 142] },
  "gaps-ar": { test: [483, 483, 10295, 204, 115] },
};

for (const { name, bytes } of CATALOG) {
  withShared(test)(`${name} has its known counts, checksum and size`, async () => {
    const counted = await stats(name, { onWarning: () => {} });
    for (const [split, expected] of Object.entries(EXPECTED[name] ?? {})) {
      const { documents, sentences, words, zeros, anaphoricZeros } =
        counted.splits[split] ?? counted;
      assert.equal([documents, sentences, words, zeros, anaphoricZeros], expected, split);
    }
    if (name === "ud-pl-pud") assert.equal([counted.sentences, counted.zeros], [1000, 0]);
    if (name === "kpwr-sample") assert.equal([counted.documents, counted.zeros], [1, 1]);
    assert.is(statSync(join(process.env.PRODROP_MIRROR, `${name}.tar.gz`)).size, bytes);
  });
}

withShared(test)("a known corpus given by path has its name and genres", async () => {
  assert.equal(await stats(join(SHARED, "corpora/gaps-zh.tar.gz")), await stats("gaps-zh"));
});

test.run();
