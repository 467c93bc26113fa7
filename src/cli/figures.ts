/** The commands that list and draw recorded runs. */
import type { Command } from "commander";
import type { Width } from "../reports/page.js";
import { addFolderOptions, type FolderFlags } from "./options.js";
import { print, TERMINAL } from "./terminal.js";

interface ResultsFlags extends FolderFlags {
  readonly json?: boolean;
}

export function resultsCommand(program: Command): void {
  addFolderOptions(program.command("results"))
    .description("List the scores of recorded runs, with the seeds of each configuration pooled.")
    .option("--json", "print the rows as JSON, with scores as fractions")
    .addHelpText("after", "\nExamples:\n  prodrop results\n  prodrop results --from runs --json")
    .action(async ({ from, corpus, json }: ResultsFlags) => {
      const { describeResults, listResults } = await import("../reports/draw.js");
      const options = { folder: from, corpus, ...TERMINAL };
      print(json ? await listResults(options) : await describeResults(options), json, String);
    });
}

interface FiguresFlags extends FolderFlags {
  readonly out?: string;
  readonly width?: string;
  readonly json?: boolean;
}

const FIGURES_HELP = `
A page is 16 cm wide, and a column 7.7 cm. Files that span corpora go to figures/ in the folder of
runs, or to the top of --out. The first paper's Figure 1 needs the encoder, and its Table 2 the
corpora; neither is downloaded.

Up to 12 rows or 7 lines are all shown. Of more runs, the main ones are kept, in this order:
  1. those on the corpus's current version, which is that of its latest run;
  2. one setting: gold-azp, or else that with the most systems;
  3. of each system, the runs nearest to its defaults, and every saved entity model;
  4. of a sweep, the best layer on dev, except in views by layer;
  5. if over 24 rows or 7 lines remain, the corpus with the most systems, then the best on dev.
Beside a layer sweep stand the rules and, of the trained systems without an encoder, the best on dev.

Examples:
  prodrop figures --out paper
  prodrop figures --from runs`;

export function figuresCommand(program: Command): void {
  addFolderOptions(program.command("figures"))
    .description("Draw figures (SVG, PNG) and tables (Markdown, CSV) from recorded runs.")
    .option(
      "--out <dir>",
      "write to DIR/CORPUS/, with PDF, LaTeX, an index of the papers' numbers and all.tex " +
        "(default: CORPUS/figures/ beside the runs)",
    )
    .option("--width <width>", "of the PDF and LaTeX: page, column or centimetres (default: page)")
    .option("--json", "print the files' paths as JSON")
    .addHelpText("after", FIGURES_HELP)
    .action(async ({ from, out, corpus, json, ...flags }: FiguresFlags) => {
      const { drawFigures } = await import("../reports/draw.js");
      const width = (Number(flags.width) || flags.width) as Width | undefined;
      const paths = await drawFigures({ folder: from, out, corpus, width, ...TERMINAL });
      print(paths, json, () => paths.join("\n"));
    });
}
