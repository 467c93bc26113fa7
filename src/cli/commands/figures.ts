import type { Command } from "commander";
import { print, TERMINAL } from "../terminal.js";

interface Options {
  readonly from?: string;
  readonly out?: string;
  readonly corpus?: string;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("figures")
    .description("Draw figures (SVG, PNG) and tables (Markdown, CSV) from recorded runs.")
    .option("--from <dir>", "a folder of runs (default: the results that ship with prodrop)")
    .option("--out <dir>", "write to DIR/CORPUS/ (default: CORPUS/figures/ beside the runs)")
    .option("--corpus <name>", "only this corpus")
    .option("--json", "print the files' paths as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  prodrop figures --out paper\n  prodrop figures --from runs",
    )
    .action(async ({ from, out, corpus, json }: Options) => {
      const { drawFigures } = await import("../../figures/draw.js");
      const paths = await drawFigures({ folder: from, out, corpus, ...TERMINAL });
      print(paths, json, () => paths.join("\n"));
    });
}
