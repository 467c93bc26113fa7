import type { Command } from "commander";
import { addFolderOptions, type FolderFlags } from "../run-options.js";
import { print, TERMINAL } from "../terminal.js";

interface Flags extends FolderFlags {
  readonly out?: string;
  readonly json?: boolean;
}

export function register(program: Command): void {
  addFolderOptions(program.command("figures"))
    .description("Draw figures (SVG, PNG) and tables (Markdown, CSV) from recorded runs.")
    .option("--out <dir>", "write to DIR/CORPUS/ (default: CORPUS/figures/ beside the runs)")
    .option("--json", "print the files' paths as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  prodrop figures --out paper\n  prodrop figures --from runs",
    )
    .action(async ({ from, out, corpus, json }: Flags) => {
      const { drawFigures } = await import("../../figures/draw.js");
      const paths = await drawFigures({ folder: from, out, corpus, ...TERMINAL });
      print(paths, json, () => paths.join("\n"));
    });
}
