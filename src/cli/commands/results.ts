import type { Command } from "commander";
import { addFolderOptions, type FolderFlags } from "../run-options.js";
import { print } from "../terminal.js";

interface Flags extends FolderFlags {
  readonly json?: boolean;
}

export function register(program: Command): void {
  addFolderOptions(program.command("results"))
    .description("List the scores of recorded runs, with the seeds of each configuration pooled.")
    .option("--json", "print the rows as JSON, with scores as fractions")
    .addHelpText("after", "\nExamples:\n  prodrop results\n  prodrop results --from runs --json")
    .action(async ({ from, corpus, json }: Flags) => {
      const { describeResults, listResults } = await import("../../figures/draw.js");
      const options = { folder: from, corpus };
      print(json ? await listResults(options) : await describeResults(options), json, String);
    });
}
