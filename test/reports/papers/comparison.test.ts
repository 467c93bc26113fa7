import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { writeRun } from "../../../src/evaluation/store.js";
import { DEFAULT_ENCODER } from "../../../src/neural/encoder/model-files.js";
import { drawFigures, listResults } from "../../../src/reports/draw.js";
import { paperFigure, paperTable } from "../../../src/reports/drawings.js";
import { toText } from "../../../src/reports/table-formats.js";
import { scratch } from "../../helpers/environment.js";
import { syntheticRun } from "../synthetic.js";

const XLMR = "FacebookAI/xlm-roberta-base";
const net = (layers, dev, { options = {}, ...more } = {}) =>
  syntheticRun({
    ...{
      system: "paper-compact",
      layers: String(layers),
      dev,
      encoder: DEFAULT_ENCODER,
      zeros: 100,
    },
    ...{ options, changed: Object.keys(options).filter((name) => name !== "trainedOnChecksum") },
    ...more,
  });
const fromToy = { trainedOn: "toy", trainedOnChecksum: "c0ffee00" };
const away = (corpus, layers, test) =>
  net(layers, 0, { corpus, checksum: corpus, options: fromToy, splits: { test } });
const rule = (system, more) => syntheticRun({ system, zeros: 100, ...more });

// Layer 9 is the best on dev, and layer 8 on test.
const sweep = [
  ...range(1, 13).map((layer) =>
    net(layer, layer === 9 ? 0.8 : layer < 7 ? 0.3 : 0.5, layer === 8 ? { test: 0.9 } : {}),
  ),
  net("last4", 0.4),
  net("all", 0.79),
];
const others = [
  net(9, 0.8, { options: { positional: false } }),
  net(9, 0.5, { options: { marker: false } }),
  ...[8, 9].map((layer) => net(layer, layer / 20, { encoder: XLMR })),
  net(12, 0.4, { system: "bert-finetuned", options: { blocks: 2 }, details: { size: "top 2" } }),
  net(12, 0.4, { system: "bert-features", options: { units: 300 } }),
  net("5+7+9", 0.85, { system: "entity", options: { without: [] }, changed: [] }),
  net("5+7+9", 0.6, { system: "entity", options: { without: ["chains"] } }),
  net(9, 0.2, { options: { trainedOn: "ja", trainedOnChecksum: "ja" } }),
  rule("early", { dev: 0.4, test: 0.3 }),
  rule("late", { dev: 0.3, test: 0.6 }),
  ...[away("zh", 8, 0.7), away("zh", 9, 0.6), away("ar", 8, 0.3), away("ar", 9, 0.2)],
  rule("early", { corpus: "zh", checksum: "zh", splits: { test: 0.3 } }),
];
const all = [...sweep, ...others];
const toy = { corpus: "toy" };

test("each claim's verdict follows its paired interval, and a reduced baseline decides none", () => {
  const { rows } = paperTable("claims", all, toy);
  assert.equal(
    rows.map(({ verdict }) => verdict),
    [
      ...["supported", "contradicted", "supported", "inconclusive", "inconclusive"],
      ...["not run", "supported", "not run", "not tested at full size (supported at this size)"],
    ],
  );
  assert.match(rows[1].comparison, "(layer 9)");
  assert.match(rows[8].comparison, "top 2");
  assert.equal([rows[2].publishedChinese, rows[2].publishedArabic], [0.004, 0.022]);
  const gapped = paperTable("claims", sweep.slice(1)).rows;
  assert.equal(
    gapped.map(({ verdict }) => verdict),
    rows.map(() => "not run"),
  );
});

test("with no records at all, everything says so", () => {
  const options = { ...toy, trainedOn: ["toy"], testedOn: ["zh"] };
  for (const name of [
    "systems",
    "genres",
    "layers",
    "ablations",
    "encoders",
    "claims",
    "transfer",
  ]) {
    const table = paperTable(name, [], options);
    assert.ok(
      table.rows.length > 0 && table.rows.every((row) => Object.values(row).includes("not run")),
      name,
    );
    assert.not.match(toText(table), /NaN|undefined|Infinity/);
  }
  for (const name of ["layers", "ablations", "encoders", "transfer", "transfer-layers"]) {
    assert.match(JSON.stringify(paperFigure(name, [], options)), "not run");
  }
  assert.throws(() => paperTable("claims", all), /name one with/);
  assert.throws(() => paperTable("claim", all), /claims/);
});

test("ablations and encoders are measured against the network as it comes", () => {
  const cells = (name) =>
    paperTable(name, all, toy).rows.map(({ variant, f1, difference }) => [
      variant,
      difference?.toFixed(2) ?? f1,
    ]);
  assert.equal(cells("ablations").slice(1), [
    ["positional=false", "0.00"],
    ["marker=false", "-0.30"],
    ["loss=pair", "not run"],
    ["segments=2", "not run"],
  ]);
  assert.equal(cells("encoders").slice(1), [
    [XLMR, "-0.35"],
    ["Xenova/all-MiniLM-L6-v2", "not run"],
  ]);
});

test("the transfer matrix takes its layer and each rule from dev", () => {
  const { rows } = paperTable("transfer", all, {
    trainedOn: ["toy"],
    testedOn: ["toy", "zh", "ar", "kpwr-pl"],
  });
  assert.equal(
    rows.map(({ layers, f1, rule, difference }) => [
      layers,
      f1.toFixed?.(1) ?? f1,
      rule,
      difference?.toFixed(1),
    ]),
    [
      ["9", "0.8", "early", "0.5"],
      ["9", "0.6", "early", "0.3"],
      ["9", "0.2", "not run", undefined],
      [undefined, "not run", "not run", undefined],
    ],
  );
});

test("a model that was tested nowhere else keeps its own corpus's score", () => {
  const { rows } = paperTable("transfer", sweep, {
    trainedOn: ["toy"],
    testedOn: ["toy", "gaps-zh"],
  });
  assert.equal([rows[0].layers, rows[1].f1], ["9", "not run"]);
});

test("a misspelt corpus is refused with the nearest name, and a known one is not run", () => {
  const runs = [net(9, 0.5, { corpus: "ancora-es" })];
  assert.throws(
    () => paperTable("systems", runs, { corpus: "ancora_es" }),
    /Did you mean ancora-es/,
  );
  assert.throws(() => paperFigure("transfer", runs, { testedOn: ["ancora"] }), /mean ancora-es/);
  assert.match(toText(paperTable("systems", runs, { corpus: "wac-ja" })), "not run");
});

test("in the transfer figure, a rule stands above a ceiling of its own", () => {
  const wide = rule("wide", { corpus: "ar", checksum: "ar", splits: { test: 0.3 } });
  Object.assign(wide.record.splits.test, { hits: 95, reachable: 100 });
  const { layout } = paperFigure("transfer", [...all, wide], {
    trainedOn: ["toy"],
    testedOn: ["ar"],
  });
  const texts = layout.annotations.map(({ text }) => text).join("|");
  assert.match(texts, /network's ceiling\|90\.0\|best rule\|95\.0.*\|rule's ceiling\|100\.0/);
});

test("a study keeps to the corpus's current version, and says which that is", () => {
  const renewed = net(9, 0.1, { checksum: "2e2e2e2e", createdAt: "2" });
  const { rows, notes } = paperTable("systems", [...sweep, renewed]);
  assert.is(rows.find(({ system }) => system === "paper-compact").runIds, renewed.record.id);
  assert.match(notes.join(), /current version of toy .* 2e2e2e2e/);
});

test("Tables 3 and 4 keep the paper's order, with each system's distance from its model", () => {
  const runs = [
    net(10, 0.5, { system: "paper", test: 0.6 }),
    rule("yin-2018", { seed: 1, dev: 0.6, test: 0.4 }),
  ];
  const [overall, byGenre] = ["systems", "genres"].map((name) =>
    paperTable(name, runs).rows.findLast(({ system }) => system === "yin-2018"),
  );
  const { difference, devDifference, devF1, publishedChinese } = overall;
  assert.equal(
    [difference, devDifference, devF1, publishedChinese].map((value) => value.toFixed(3)),
    ["-0.200", "0.100", "0.600", "0.573"],
  );
  assert.equal(
    [byGenre.overall, byGenre.published_nw, byGenre.published_overall],
    [overall.f1, 0.643, 0.573],
  );
  const order = paperTable("genres", runs).rows.map(({ system }) => system);
  assert.ok(
    order.indexOf("zhao-ng") < order.indexOf("yin-2018") &&
      order.indexOf("yin-2018") < order.indexOf("paper"),
  );
});

test("a BERT mode is shown as near to its published size as it was run", () => {
  const sized = (units, dev, changed) =>
    net(12, dev, { system: "bert-features", options: { units }, changed });
  const runs = [sized(64, 0.7, []), sized(300, 0.5, ["units"])];
  const { rows } = paperTable("systems", runs);
  assert.is(rows.find(({ system }) => system === "bert-features").runIds, runs[1].record.id);
});

test("a size is said once", () => {
  const changes = { options: { units: 300, epochs: 3 }, changed: ["units", "epochs"] };
  const run = net(12, 0.5, { system: "bert-features", ...changes });
  run.record.details.size = "300 units";
  assert.match(paperTable("systems", [run]).notes.join(), "bert-features: 300 units, epochs=3.");
});

test("Table 1 has the options that were run, beside the published ones", () => {
  const { rows, notes } = paperTable("hyperparameters", [net(9, 0.5, { options: { epochs: 3 } })]);
  const epochs = rows.find(({ hyperparameter }) => hyperparameter === "Epochs");
  assert.equal([epochs.published, epochs.paper, epochs["paper-compact"]], ["10", "10", "3"]);
  assert.match(notes.join(), "defaults: paper, paper-tuned.");
});

test("figures writes them all, and opens no scores that it does not need", async () => {
  const folder = scratch();
  const paths = [];
  for (const run of all) paths.push(await writeRun(folder, run));
  const unneeded = paths[all.findIndex(({ record }) => record.encoder?.name === XLMR)];
  writeFileSync(unneeded.replace(".run.json", ".scores.json.gz"), "never read");
  await drawFigures({ folder, corpus: "toy", onWarning: assert.unreachable });
  assert.equal(readdirSync(join(folder, "figures")), [
    "transfer.csv",
    "transfer.md",
    "transfer.png",
    "transfer.svg",
  ]);
  for (const name of ["ablations.svg", "encoders.md", "encoder-sweep.png", "systems.csv"]) {
    assert.ok(readdirSync(join(folder, "toy/figures")).includes(name), name);
  }
  assert.match(readFileSync(join(folder, "toy/figures/claims.md"), "utf8"), "contradicted");
  assert.ok((await listResults({ folder })).some(({ variant }) => variant === XLMR));
});

test.run();
