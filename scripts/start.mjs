// npm start: the first paper's whole experiment, from a corpus to its figures.
import { dirname, relative } from "node:path";
import { parseArguments, setUp } from "./setup.mjs";

const USAGE = `Usage: npm start [-- --corpus CORPUS]

Scores two rules, sweeps BERT's layers with paper-compact, trains the paper's full network on
layer 10, and draws the figures. Runs go to runs/, and finished ones are not repeated.

  --corpus  a corpus name, file or folder (default: the embedded sample)`;

async function runPipeline(name) {
  const prodrop = await import("../dist/index.js");
  const { note, TERMINAL } = await import("../dist/cli/terminal.js");
  const { toText } = await import("../dist/reports/table-formats.js");

  note(`1/4 Reading ${name}`);
  const corpus = await prodrop.loadCorpus(name, TERMINAL);
  note("2/4 Embedding, then training paper-compact on each layer");
  const sweep = await prodrop.sweepLayers(corpus, TERMINAL);
  note("3/4 Training the paper's full network on layer 10");
  const paper = await prodrop.runExperiment(corpus, { ...TERMINAL, system: "paper" });
  note("4/4 Drawing");
  const own = await prodrop.drawFigures({ ...TERMINAL, folder: "runs", corpus: corpus.name });
  await prodrop.drawFigures(TERMINAL);

  note("");
  const split = corpus.splits.test ? "test" : "dev";
  console.log(toText(prodrop.layerTable([...sweep, paper], { split })));
  if (corpus.demonstration) {
    console.log("\nThis was a DEMONSTRATION on a small model-written sample, not a measurement.");
  }
  console.log(`
Where to look
  ${relative(".", dirname(own[0]))}/  this run: layer-sweep.png, genres.png and the tables
  results/ancora-es/figures/  the same for a real corpus, redrawn from the committed records
  npm run lab  the notebooks, which explain each step`);
}

const { values } = parseArguments(USAGE, {
  options: { corpus: { type: "string", default: "sample" } },
});
await setUp();
const { runInTerminal } = await import("../dist/cli/terminal.js");
await runInTerminal(() => runPipeline(values.corpus));
