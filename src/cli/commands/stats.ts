import type { Command } from "commander";
import type { CorpusCounts } from "../../corpora/counts.js";
import type { PaperCount } from "../../corpora/paper-counts.js";
import type { CorpusStats } from "../../corpora/stats.js";
import { tableOf } from "../../figures/table.js";
import { toText } from "../../figures/table-formats.js";
import {
  addCorpusOptions,
  CORPUS_HELP,
  type CorpusFlags,
  loadOptionsOf,
} from "../corpus-options.js";
import { print } from "../terminal.js";

const HELP = `
A word is a token of the corpus, with punctuation and without zeros. A zero is anaphoric
when an earlier overt mention is in its entity.

Examples:
  prodrop stats sample
  prodrop stats ontonotes-release-5.0 --lang zh --split test --json`;

const MEASURES: Record<keyof CorpusCounts, string> = {
  documents: "documents",
  sentences: "sentences",
  words: "words",
  zeros: "zeros",
  anaphoricZeros: "anaphoric zeros",
};

function describeCounts(stats: CorpusStats): string {
  const section = (kind: string, parts: Record<string, CorpusCounts>): object[] =>
    Object.entries(parts).map(([name, counts]) => ({ part: `${kind} ${name}`, ...counts }));
  const genres = Object.keys(stats.genres).length > 1 ? section("genre", stats.genres) : [];
  const { rows } = tableOf([
    { part: "all", ...stats },
    ...section("split", stats.splits),
    ...genres,
  ]);
  const measures = Object.entries(MEASURES).map(([key, label]) => ({ key, label }));
  return toText({
    title: `${stats.name} (${stats.languages.join(", ")}), checksum ${stats.checksum.slice(0, 12)}`,
    columns: [{ key: "part", label: "" }, ...measures],
    rows,
    notes: [
      ...(stats.splitRule ? [`Splits: ${stats.splitRule}.`] : []),
      ...(stats.skippedFiles ? [`Bad files skipped: ${stats.skippedFiles}.`] : []),
    ],
  });
}

function describePaper(counts: readonly PaperCount[]): string {
  const rows = counts.map(({ table, part, measure, counted, published, differs }) => ({
    ...{ table, part, count: MEASURES[measure], here: counted, published },
    "": differs ? `DIFFERS by ${counted > published ? "+" : ""}${counted - published}` : "same",
  }));
  return toText(tableOf(rows, "Beside Aloraini and Poesio (2020), by official split"));
}

function describe(stats: CorpusStats): string {
  return describeCounts(stats) + (stats.paper ? `\n\n${describePaper(stats.paper)}` : "");
}

export function register(program: Command): void {
  const command = program
    .command("stats")
    .description("Count a corpus's documents, sentences, words and zeros.")
    .argument("<corpus>", CORPUS_HELP)
    .option("--split <name>", "only this split: train, dev or test");
  addCorpusOptions(command)
    .option("--json", "print JSON")
    .addHelpText("after", HELP)
    .action(async (corpus: string, flags: CorpusFlags & { split?: string; json?: boolean }) => {
      const { stats } = await import("../../corpora/stats.js");
      print(await stats(corpus, loadOptionsOf(flags, flags.split)), flags.json, describe);
    });
}
