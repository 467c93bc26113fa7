import { range, sum, uniq } from "es-toolkit";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { openRuns } from "../../../src/evaluation/store.js";
import { DEFAULT_ENCODER } from "../../../src/neural/encoder/model-files.js";
import { DRAWINGS } from "../../../src/reports/drawings.js";
import { inLegend } from "../../../src/reports/frame.js";
import { comparisonFigure } from "../../../src/reports/results/comparison.js";
import { genreFigure } from "../../../src/reports/results/genres.js";
import { layerSweepFigure } from "../../../src/reports/results/layers.js";
import { poolRuns, runsOf } from "../../../src/reports/results/pools.js";
import { choose, mainRuns, selectAll } from "../../../src/reports/results/selection.js";
import { trainingFigure } from "../../../src/reports/results/training.js";
import { groupBy } from "../../../src/support/collections.js";
import { syntheticRun } from "../synthetic.js";

const net = (layers, { options = {}, ...more } = {}) =>
  syntheticRun({
    ...{ layers: `${layers}`, encoder: DEFAULT_ENCODER, options, changed: Object.keys(options) },
    ...more,
  });
const saved = (model, encoder) =>
  net(9, { system: "entity", encoder, options: { trainedOn: "mix" }, details: { model } });

// Layer 9 is the best on dev, and layer 8 on test.
const sweep = range(1, 13).map((it) =>
  net(it, { dev: it === 9 ? 0.8 : 0.5, test: it === 8 ? 0.9 : 0.5 }),
);
const main = [syntheticRun(), sweep[8], saved("large", "xlm"), saved("small", DEFAULT_ENCODER)];
const variants = [
  net(9, { options: { rate: 1 } }),
  net(9, { options: { trainedOn: "ja" } }),
  net(9, { encoder: "other" }),
  net(9, { system: "entity", options: { without: ["chains"] } }),
];
const elsewhere = syntheticRun({ setting: "text" });
const many = uniq([...sweep, ...main, ...variants, elsewhere]);

const ids = (runs) => runs.map(({ record }) => record.id).sort();
const shown = (runs, options = {}) => ids(runsOf(choose(selectAll(runs), "rows", options).pools));

test("beside a sweep stand the rules, and the trained system without an encoder that is best on dev", () => {
  const rule = syntheticRun();
  const rivals = [0.6, 0.4].map((dev, at) =>
    syntheticRun({ system: `rival-${at}`, seed: 1, dev, test: 1 - dev }),
  );
  const { pools } = choose(selectAll([...sweep, rule, ...rivals]), "sweeps", { select: "main" });
  assert.equal(ids(runsOf(pools)), ids([...sweep, rule, rivals[0]]));
});

test("of many runs the main ones are shown, and the rest are counted by cause", () => {
  assert.equal(ids(mainRuns(many)), ids(main));
  assert.equal(choose(selectAll(many), "rows", {}).leftOut, [
    "1 run in other settings",
    "1 run without a part of the system",
    "1 run on another encoder",
    "1 run trained on another corpus",
    "1 run with changed options",
    "11 runs at layers other than the best on dev",
  ]);
});

test("a few runs are all shown, whatever they are", () => {
  const few = [sweep[0], sweep[8], ...variants, elsewhere];
  assert.equal(shown(few), ids(few));
  for (const draw of [comparisonFigure, genreFigure, layerSweepFigure]) {
    assert.not.match(JSON.stringify(draw(few)), "Not shown");
  }
});

test("the rule can be overridden", () => {
  assert.equal(shown(many, { select: "all" }), ids(many));
  assert.equal(shown(many, { setting: "text" }), ids([elsewhere]));
  assert.equal(shown([sweep[8], variants[0]], { select: "main" }), ids([sweep[8]]));
  const seeds = [1, 2].map((seed) => net(3, { seed }));
  assert.equal(shown(seeds, { select: ({ config }) => config.seed === 2 }), ids([seeds[1]]));
  assert.throws(() => shown(many, { select: "al" }), /Did you mean all/);
  assert.throws(() => shown(many, { setting: "txt" }), /Did you mean text/);
});

test("a sweep without a dev split is compared at the layer of its peers, not at its best", () => {
  const away = (layers, trainedOn, test) =>
    net(layers, { options: { trainedOn }, splits: { test } });
  const [swept, peer] = [[away(8, "es", 0.7), away(9, "es", 0.6)], away(9, "ja", 0.5)];
  assert.equal(ids(mainRuns([...swept, peer])), ids([swept[1], peer]));
  assert.equal(ids(mainRuns(swept)), ids(swept));
});

test("runs on an older version of a corpus are left out, or else marked", () => {
  const renewed = syntheticRun({ system: "later", checksum: "2e2e2e2e", createdAt: "2" });
  assert.equal(ids(mainRuns([...many, renewed])), ids([renewed]));
  const both = comparisonFigure([syntheticRun(), renewed]).layout;
  assert.equal(both.yaxis.ticktext.toSorted(), ["later", "rule (older data c0ffee00)"]);
  assert.match(both.meta.caption.notes.join(), /current version of toy .* 2e2e2e2e/);
});

const FIGURES = [comparisonFigure, genreFigure, layerSweepFigure, trainingFigure];
const legendSize = ({ data }) => data.filter(inLegend).length;

test("where too many are equally main, the best on dev stay", () => {
  const rates = range(1, 31).map((rate) =>
    net(9, { options: { rate }, dev: rate / 40, test: 0.8 - rate / 40 }),
  );
  assert.equal(ids(mainRuns(rates)), ids(rates.slice(6)));
  for (const draw of FIGURES) assert.ok(legendSize(draw(rates)) <= 8, draw.name);
});

test("no default figure of the committed runs has over eight legend entries or a page's height", async () => {
  const all = await openRuns();
  const corpora = [...groupBy(all, ({ record }) => record.corpus.name).values()];
  const byCommand = DRAWINGS.filter(({ figure }) => figure).flatMap(({ scope, because, figure }) =>
    (scope ? [all] : corpora).flatMap((runs) =>
      because(poolRuns(runs)).length ? figure(runs, {}) : [],
    ),
  );
  const ancora = all.filter(({ record }) => record.corpus.name === "ancora-es");
  const plain = FIGURES.flatMap((draw) => [draw(ancora), draw(all)]);
  assert.ok(byCommand.length > 20);
  for (const figure of [...byCommand, ...plain]) {
    const { height, meta } = figure.layout;
    assert.ok(legendSize(figure) <= 8 && height < 1050, JSON.stringify(meta.caption));
  }
  const { pools, leftOut } = choose(selectAll(ancora), "rows", {});
  assert.is(runsOf(pools).length + sum(leftOut.map((it) => parseInt(it))), ancora.length);
});

test.run();
