import { test } from "uvu";
import * as assert from "uvu/assert";
import { linkingTable, partsTable, plainTextTable } from "../../../src/reports/results/entity.js";
import { calibrationError, reliabilityBins } from "../../../src/reports/results/reliability.js";
import { syntheticRun } from "../synthetic.js";

const entity = (given) => syntheticRun({ system: "entity", layers: "9", ...given });
const shipped = (given) =>
  entity({ options: { trainedOn: "big" }, changed: ["trainedOn"], ...given });
const changing = (run, change) => ({
  ...run,
  predictions: run.predictions.map((it) => ({ ...it, ...change(it) })),
});

test("the baseline is the rule that is best on dev, on the same zeros role by role", () => {
  const roles = ["subject", "subject", "object", "indirect-object"];
  const { rows } = linkingTable([
    changing(shipped({ dev: 0.8 }), ({ zero }) => ({ traits: [roles[zero % 4]] })),
    changing(syntheticRun({ system: "chosen", dev: 0.6 }), ({ zero }) => ({
      chosen: zero % 4 === 2 ? 0 : 1,
    })),
    syntheticRun({ system: "lucky", dev: 0.3, test: 0.9 }),
  ]);
  assert.equal(
    rows.map(({ key, baseline, baselineF1 }) => [key, baseline, baselineF1]),
    [
      [40, "chosen", 0.25],
      [20, "chosen", 0],
      [10, "chosen", 1],
      [10, "chosen", 0],
    ],
  );
  assert.ok(Math.abs(rows[0].difference - 0.55) < 1e-9);
});

test("on plain text, missed and invented zeros count against both scores", () => {
  const run = changing(shipped({ setting: "text", dev: 0.9 }), ({ zero }) => {
    if (zero % 10 === 9) return { zero: null, anaphoric: false };
    return zero < 9
      ? { found: false, chosen: null }
      : { traits: zero < 19 ? ["pronoun-filler"] : [] };
  });
  const [row] = plainTextTable([run]).rows;
  assert.equal(
    [row.detectionPrecision, row.detectionRecall, row.f1, row.pronounFillers],
    [27 / 31, 27 / 36, 54 / 67, 9 / 31],
  );
});

test("each part is measured on dev against the run that lacks nothing", () => {
  const without = (parts, dev) =>
    entity({ dev, options: { without: ["detectors", ...parts] }, changed: ["without"] });
  const { rows } = partsTable([without(["syntax"], 0.5), without([], 0.75)]);
  assert.equal(
    rows.map((it) => [it.change, it.difference]),
    [
      ["none", undefined],
      ["without syntax", -0.25],
    ],
  );
});

test("the calibration error weighs each bin's gap by its answers", () => {
  const answer = (score, gold) => ({ anaphoric: true, chosen: 0, candidates: [{ score, gold }] });
  const answers = [
    answer(1, true),
    answer(1, false),
    answer(0.25, false),
    answer(0.25, false),
    { chosen: null },
  ];
  assert.equal(
    reliabilityBins(answers).map(({ count }) => count),
    [2, 2],
  );
  assert.is(calibrationError([answers]), (2 * 0.5 + 2 * 0.25) / 4);
});

test.run();
