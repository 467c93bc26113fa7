import type { Command } from "commander";
import { print } from "../terminal.js";

interface Options {
  readonly from?: string;
  readonly corpus?: string;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("results")
    .description("List the scores of recorded runs, with the seeds of each configuration pooled.")
    .option("--from <dir>", "a folder of runs (default: the results that ship with prodrop)")
    .option("--corpus <name>", "only this corpus")
    .option("--json", "print the rows as JSON, with scores as fractions")
    .addHelpText("after", "\nExamples:\n  prodrop results\n  prodrop results --from runs --json")
    .action(async ({ from, corpus, json }: Options) => {
      const { describeResults, listResults } = await import("../../figures/draw.js");
      const options = { folder: from, corpus };
      print(json ? await listResults(options) : await describeResults(options), json, String);
    });
}
