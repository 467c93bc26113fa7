/** The commands for error analysis. */
import type { Command } from "commander";
import {
  addCorpusOptions,
  addFindOptions,
  CORPUS_HELP,
  type CorpusFlags,
  type FindFlags,
  loadOptionsOf,
  parseWholeNumber,
} from "./options.js";
import { print } from "./terminal.js";

interface CompareFlags extends CorpusFlags, FindFlags {
  readonly split?: string;
  readonly examples?: number;
  readonly json?: boolean;
}

const COMPARE_HELP = `
A bare name means the system as the tables show it: unchanged, at its best layer on dev, with its
seeds pooled. A TRAIT is a setting, a model, an encoder, or an option as NAME=VALUE, and may be
repeated. If a name still fits several runs, the error lists a name for each. Without --examples,
a named corpus need not be on this machine.

Examples:
  prodrop compare ancora-es entity paper
  prodrop compare ancora-es entity@text nearest-subject --split test
  prodrop compare ancora-es paper-compact:10:1 paper-compact:12:1 --examples 5`;

export function compareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("Compare two runs or layers: what each alone gets right, and a paired test.")
    .argument("<corpus>", CORPUS_HELP)
    .argument(
      "<first>",
      "a run: SYSTEM[:LAYERS[:SEED]][@TRAIT], its id, or the path of its .run.json",
    )
    .argument("<second>", "another run")
    .option("--split <name>", "the split to compare on (default: dev, if both runs have it)")
    .option("--examples <n>", "quote N zeros that each run alone gets right", parseWholeNumber)
    .option("--json", "print the result as JSON, with scores as fractions and all zeros' ids");
  addCorpusOptions(addFindOptions(command))
    .addHelpText("after", COMPARE_HELP)
    .action(async (name: string, first: string, second: string, flags: CompareFlags) => {
      const { compare, describeComparison } = await import("../reports/errors/compare.js");
      const { from, setting, split, examples, json } = flags;
      const options = { ...loadOptionsOf(flags, split), from, setting, examples };
      print(await compare(name, first, second, options), json, describeComparison);
    });
}

interface ReportFlags extends CorpusFlags, FindFlags {
  readonly out: string;
  readonly split?: string;
  readonly json?: boolean;
}

const REPORT_HELP = `
The page opens on dev, on the unchanged system with the best F there, and shows one split and one
seed at a time. --split and --setting make it smaller. To go to a zero, search for its whole id,
or end the address with #zero=ID, in which # is written %23.

Examples:
  prodrop report ancora-es --out errors.html
  prodrop report sample --from runs --out errors.html`;

export function reportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("Write the error explorer for a corpus's runs: one HTML file that works offline.")
    .argument("<corpus>", CORPUS_HELP)
    .requiredOption("--out <file>", "the HTML file to write; it quotes the corpus")
    .option("--split <name>", "only this split (default: all that the runs were scored on)")
    .option("--json", "print the file's name and counts as JSON");
  addCorpusOptions(addFindOptions(command))
    .addHelpText("after", REPORT_HELP)
    .action(async (name: string, flags: ReportFlags) => {
      const { report } = await import("../reports/explorer/page.js");
      const { out, from, setting, split, json } = flags;
      const written = await report(name, { ...loadOptionsOf(flags, split), out, from, setting });
      print(written, json, ({ file }) => file);
    });
}
