import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { hasJupyter } from "../../scripts/jupyter.mjs";
import { launchChromium, NO_CHROMIUM } from "../helpers/chromium.js";
import { ROOT, scratch, unless } from "../helpers/environment.js";
import { writeNotebook } from "../helpers/notebook-file.js";
import { startLab } from "../helpers/lab.js";

const LIBRARY = join(ROOT, "dist/index.js");
const withLab = unless(
  NO_CHROMIUM ||
    (!hasJupyter() && "`npm run notebooks` has not installed Jupyter") ||
    (!existsSync(LIBRARY) && "`npm run build` has not built the library"),
  test,
);

const CELLS = [
  `const prodrop = require(${JSON.stringify(LIBRARY)});
const corpus = await prodrop.loadCorpus("sample");
const run = await prodrop.runExperiment(corpus, { system: "nearest-subject" });
const rows = prodrop.errorRows(run, corpus, { split: "dev" });`,
  'await prodrop.show(prodrop.sliceFigure(rows, "language"));',
  'await prodrop.show(prodrop.sliceTable(rows, "language"));',
  "await prodrop.show(await prodrop.explorer(run, corpus, { height: 400 }));",
];

let lab, browser;
test.after(async () => {
  await browser?.close();
  await lab?.stop();
});

withLab("JupyterLab runs a notebook, and draws its figure, table and explorer", async () => {
  const folder = scratch();
  writeNotebook(join(folder, "errors.ipynb"), CELLS);
  lab = await startLab(folder);
  assert.is(lab.url.hostname, "127.0.0.1");
  const contents = `${lab.url.origin}/api/contents`;
  assert.is((await fetch(contents)).status, 403, "it wants the token");
  assert.is((await fetch(contents + lab.url.search)).status, 200);

  browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1300, height: 1800 } });
  page.setDefaultTimeout(180_000);
  await page.goto(lab.notebook("errors.ipynb"));
  await page.getByText("TypeScript | Idle").waitFor();
  await page.getByRole("menuitem", { name: "Run", exact: true }).click();
  await page.getByText("Run All Cells", { exact: true }).click();

  const plot = page.locator(".jp-OutputArea .js-plotly-plot");
  await plot.locator(".scatterlayer .point").first().waitFor();
  assert.is(await plot.locator(".scatterlayer .point").count(), 4);
  const firstColumn = page.locator(".jp-OutputArea table tbody td:first-child");
  await firstColumn.first().waitFor();
  assert.equal(await firstColumn.allTextContents(), ["ar", "es", "pl", "zh"]);

  const explorer = page.frameLocator(".jp-OutputArea iframe");
  await explorer.locator("[data-filter=language]").selectOption("ar");
  await explorer.locator(".zero").first().click();
  await page.keyboard.press("ArrowRight");
  assert.match(await explorer.locator("#place").textContent(), /^11–20 of/);
  assert.is(await explorer.locator(".context").getAttribute("dir"), "rtl");
});

test.run();
