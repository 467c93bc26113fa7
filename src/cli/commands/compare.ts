import type { Command } from "commander";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadOptionsOf,
} from "../corpus-options.js";
import { parseWholeNumber } from "../parsers.js";
import { addFindOptions, type FindFlags } from "../run-options.js";
import { print } from "../terminal.js";

interface Flags extends CorpusFlags, FindFlags {
  readonly split?: string;
  readonly examples?: number;
  readonly json?: boolean;
}

const EXAMPLES = `
Examples:
  prodrop compare ancora-es paper nearest-subject --split test
  prodrop compare ancora-es paper-compact:10:1 paper-compact:12:1 --examples 5`;

export function register(program: Command): void {
  const command = program
    .command("compare")
    .description("Compare two runs or layers: what each alone gets right, and a paired test.")
    .argument("<corpus>", CORPUS_HELP)
    .argument("<first>", "a run: SYSTEM[:LAYERS[:SEED]], its id, or the path of its .run.json")
    .argument("<second>", "another run")
    .option("--split <name>", "the split to compare on (default: dev, if both runs have it)")
    .option("--examples <n>", "quote N zeros that each run alone gets right", parseWholeNumber)
    .option("--json", "print the result as JSON, with scores as fractions and all zeros' ids");
  addCorpusOptions(addFindOptions(command))
    .addHelpText("after", EXAMPLES)
    .action(async (name: string, first: string, second: string, flags: Flags) => {
      const { compare, describeComparison } = await import("../../analysis/compare.js");
      const { from, setting, split, examples, json } = flags;
      const options = { ...loadOptionsOf(flags, split), from, setting, examples };
      print(await compare(name, first, second, options), json, describeComparison);
    });
}
