/** The commands that run systems, and the one that checks that they can. */
import { dirname } from "node:path";
import type { Command } from "commander";
import type { LoadOptions } from "../corpora/load.js";
import type { JsonObject } from "../support/hash.js";
import {
  addCorpusOptions,
  addSystemOptions,
  CORPUS_HELP,
  type CorpusFlags,
  layersOption,
  loadOptionsOf,
  parseList,
  parseWholeNumber,
  runsFolderOption,
  seedOption,
  type SystemFlags,
} from "./options.js";
import { note, print, TERMINAL } from "./terminal.js";

/** A command's flags as its library call takes them. */
function optionsOf<T extends CorpusFlags & SystemFlags>(
  flags: T,
): T & LoadOptions & { readonly options?: JsonObject } {
  return { ...loadOptionsOf(flags), ...flags, options: flags.set };
}

const INCLUDE_SEEN = [
  "--include-seen",
  "also score documents that the model was trained on",
] as const;

interface TrainFlags extends CorpusFlags, SystemFlags {
  readonly system?: string;
  readonly from?: string;
  readonly layers?: string;
  readonly seed?: number;
  readonly out: string;
}

export function trainCommand(program: Command): void {
  const command = program
    .command("train")
    .description("Train a system, choose its epoch on dev, score dev and test, and save it.")
    .argument("<corpus>", CORPUS_HELP)
    .option("--system <name>", "such as entity, paper-compact or crete")
    .option("--from <model>", "go on training large, small or the entity model in a folder")
    .addOption(layersOption())
    .addOption(seedOption())
    .option(...INCLUDE_SEEN)
    .requiredOption("--out <dir>", "the folder for the model and its run record");
  addCorpusOptions(addSystemOptions(command))
    .addHelpText(
      "after",
      "\nExample:\n  prodrop train sample --system paper-compact --set epochs=5 --out models/first",
    )
    .action(async (name: string, flags: TrainFlags) => {
      const { train } = await import("../experiments/train.js");
      const { resultsTable } = await import("../reports/results/results-table.js");
      const { toText } = await import("../reports/table-formats.js");
      const run = await train(name, optionsOf(flags));
      print(run.record, flags.json, () => toText(resultsTable([run])));
      note(`The model and its run record are in ${flags.out}.`);
    });
}

interface EvaluateFlags extends CorpusFlags, SystemFlags {
  readonly split?: string;
  readonly system?: string;
  readonly model?: string;
  readonly layers?: string;
  readonly seed?: number;
  readonly setting?: string;
  readonly out?: string;
}

export function evaluateCommand(program: Command): void {
  const command = program
    .command("evaluate")
    .description("Score the shipped model, a trained one or a rule on a corpus's zeros.")
    .argument("<corpus>", CORPUS_HELP)
    .option(
      "--split <name>",
      "train, dev, test or all (default: test if the model learned from the corpus, else all)",
    )
    .option(...INCLUDE_SEEN)
    .option(
      "--system <name>",
      "such as nearest-subject; one that learns is trained first, with --layers and --seed",
    )
    .option("--model <name>", "large (default), small, or a folder that `prodrop train` wrote")
    .option("--setting <name>", "what is given: gold-azp (default), gold-zeros, or only the text")
    .option("--out <dir>", "also record the run in this folder; dev and test are recorded together")
    .addOption(layersOption())
    .addOption(seedOption());
  addCorpusOptions(addSystemOptions(command))
    .addHelpText(
      "after",
      "\nExamples:\n  prodrop evaluate sample-pl --setting text\n" +
        "  prodrop evaluate sample --system nearest-subject\n" +
        "  prodrop evaluate sample --split test --model models/first",
    )
    .action(async (name: string, flags: EvaluateFlags) => {
      const { evaluate } = await import("../experiments/evaluate.js");
      const { evaluationTable } = await import("../reports/results/results-table.js");
      const { toText } = await import("../reports/table-formats.js");
      const result = await evaluate(name, optionsOf(flags));
      print(result, flags.json, () => toText(evaluationTable(result)));
    });
}

export interface SweepFlags extends CorpusFlags, SystemFlags {
  readonly system?: string;
  readonly layers?: string[];
  readonly seeds?: number[];
  readonly baselines?: string[];
  readonly testOn?: string[];
  readonly shard?: string;
  readonly out: string;
  readonly force?: boolean;
}

/** What a sweep runs, here and on a cluster. */
export function addSweepOptions(command: Command): Command {
  command
    .argument("<corpus>", CORPUS_HELP)
    .option("--system <name>", "the system to train (default: paper-compact)")
    .option("--layers <list>", "such as 8,10,last4 (default: 1 to 12, last4 and all)", parseList)
    .option("--seeds <list>", "such as 1,2,3 (default: 1)", (text) =>
      parseList(text).map(parseWholeNumber),
    )
    .option("--baselines <list>", "rules to score (default: nearest-np,nearest-subject)", parseList)
    .option("--test-on <list>", "other corpora to score each model and rule on", parseList)
    .option(...INCLUDE_SEEN)
    .addOption(runsFolderOption())
    .option("--force", "repeat the runs that the folder already holds");
  return addCorpusOptions(addSystemOptions(command));
}

export function sweepCommand(program: Command): void {
  const command = program
    .command("sweep")
    .description("Train and score a system on each of BERT's layers, and draw the figures.");
  addSweepOptions(command)
    .option("--shard <I/N>", "do only the Ith of N shares of the runs, and draw nothing")
    .addHelpText(
      "after",
      "\nExamples:\n  prodrop sweep sample\n  prodrop sweep ancora-es --seeds 1,2,3 --shard 2/4" +
        "\n  prodrop sweep ancora-es --layers 9 --test-on gaps-zh,gaps-ar",
    )
    .action(async (name: string, flags: SweepFlags) => {
      const { sweepLayers } = await import("../experiments/sweep.js");
      const { drawFigures } = await import("../reports/draw.js");
      const { sweepRows, sweepText } = await import("../reports/results/layers.js");
      const runs = await sweepLayers(name, optionsOf(flags));
      print(sweepRows(runs), flags.json, () => sweepText(runs));
      if (flags.shard) return note(`When all shards are done: prodrop figures --from ${flags.out}`);
      for (const scored of new Set(runs.map(({ record }) => record.corpus.name))) {
        const files = await drawFigures({ ...TERMINAL, folder: flags.out, corpus: scored });
        note(`Figures and tables: ${dirname(files[0]!)}`);
      }
    });
}

interface CrossValidateFlags extends CorpusFlags, SystemFlags {
  readonly system?: string;
  readonly folds?: number;
  readonly settings?: string[];
  readonly seed?: number;
  readonly out: string;
}

export function crossValidateCommand(program: Command): void {
  const command = program
    .command("cross-validate")
    .description("Cross-validate Crete and its baselines in the Polish paper's six settings.")
    .argument("<corpus>", CORPUS_HELP)
    .option("--system <name>", "a system that does not read BERT (default: crete)")
    .option("--folds <n>", "how many folds (default: 10)", parseWholeNumber)
    .option("--settings <list>", "only these, such as gold-clusters (default: all)", parseList)
    .addOption(seedOption())
    .addOption(runsFolderOption());
  addCorpusOptions(addSystemOptions(command, { encoder: false }))
    .addHelpText("after", "\nExample:\n  prodrop cross-validate kpwr-pl --settings gold-clusters")
    .action(async (name: string, flags: CrossValidateFlags) => {
      const { crossValidate } = await import("../experiments/cross-validate.js");
      const { conllTable, firstNameTable, parentTable } =
        await import("../reports/papers/polish.js");
      const { toText } = await import("../reports/table-formats.js");
      const runs = await crossValidate(name, optionsOf(flags));
      const tables = [conllTable, parentTable, firstNameTable];
      const records = runs.map(({ record }) => record);
      print(records, flags.json, () => tables.map((table) => toText(table(runs))).join("\n\n"));
      note(`The ${runs.length} run records are in ${flags.out}.`);
    });
}

interface ScoreDetectorsFlags extends CorpusFlags {
  readonly out: string;
  readonly model?: string | true;
  readonly json?: boolean;
}

export function scoreDetectorsCommand(program: Command): void {
  const command = program
    .command("score-detectors")
    .description("Measure how well Minos and its baseline find zero subjects from tags alone.")
    .argument("<corpus>", CORPUS_HELP)
    .option(
      "--model [name]",
      "also score large (default), small or a folder's model, from plain text",
    )
    .option(...INCLUDE_SEEN)
    .addOption(runsFolderOption())
    .option("--json", "print the records as JSON");
  addCorpusOptions(command)
    .addHelpText("after", "\nExample:\n  prodrop score-detectors ud-pl-pud")
    .action(async (name: string, flags: ScoreDetectorsFlags) => {
      const { scoreDetectors } = await import("../experiments/detection.js");
      const { detectionTable } = await import("../reports/papers/polish.js");
      const { toText } = await import("../reports/table-formats.js");
      const records = await scoreDetectors(name, optionsOf(flags));
      print(records, flags.json, () => toText(detectionTable(records)));
      note(`The records are in ${flags.out}.`);
    });
}

interface DoctorFlags {
  readonly installNative?: boolean;
  readonly fetchModel?: boolean | string;
  readonly prune?: string[] | true;
  readonly json?: boolean;
}

export function doctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("Show the TensorFlow backend, the encoders and the cache, and mend or prune them.")
    .option("--install-native", "build native TensorFlow if it is missing (Linux, micromamba, g++)")
    .option(
      "--fetch-model [model]",
      "download the encoder of large (2.2 GB) or small (714 MB); both by default",
    )
    .option(
      "--prune [parts]",
      "remove abandoned temporary files, and what prodrop can make again of vectors,models,corpora,checkpoints,tensorflow",
      parseList,
    )
    .option("--json", "print the findings as JSON")
    .addHelpText("after", "\nExamples:\n  prodrop doctor\n  prodrop doctor --prune vectors")
    .action(async (flags: DoctorFlags) => {
      const { describeDiagnosis, doctor } = await import("../experiments/doctor.js");
      const prune = flags.prune === true ? [] : flags.prune;
      print(await doctor({ ...flags, ...TERMINAL, prune }), flags.json, describeDiagnosis);
    });
}
