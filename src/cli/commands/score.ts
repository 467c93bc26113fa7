import { type Command, Option } from "commander";
import type { CoreferenceScores, ScoreOptions } from "../../experiments/score.js";
import { MATCHES, ZERO_MATCHES } from "../../metrics/alignment.js";
import type { Scores } from "../../metrics/resolution.js";
import { addCorpusOptions, type CorpusFlags, loadOptionsOf } from "../corpus-options.js";
import { print } from "../terminal.js";

const HELP = `
Defaults follow the key's format: exact match with singletons for CoNLL-2012 and
OntoNotes, and head match without singletons (as in CorefUD) for all others.

Example:
  prodrop score gold.conllu system.conllu --match partial --json`;

function describe(result: CoreferenceScores): string {
  const { documents, settings } = result;
  const line = (name: string, cells: string[]): string =>
    name.padEnd(14) + cells.map((cell) => cell.padStart(11)).join("");
  const row = (name: string, scores: Scores | null): string =>
    line(
      name,
      [scores?.precision, scores?.recall, scores?.f1].map((value) => value?.toFixed(4) ?? "-"),
    );
  return [
    `${documents} ${documents === 1 ? "document" : "documents"}, ${settings.match} match, ` +
      `singletons ${settings.keepSingletons ? "kept" : "dropped"}`,
    line("", ["precision", "recall", "F1"]),
    row("MUC", result.muc),
    row("B-cubed", result.bcub),
    row("CEAF-e", result.ceafe),
    line("CoNLL", ["", "", result.conll.toFixed(4)]),
    row("zero score", result.zero),
    row("zero detection", result.detection),
  ].join("\n");
}

interface Flags extends CorpusFlags, ScoreOptions {
  readonly dropSingletons?: boolean;
  readonly json?: boolean;
}

export function register(program: Command): void {
  addCorpusOptions(program.command("score"))
    .description("Score a response's coreference against a key, as the official scorers do.")
    .argument("<key>", "the gold annotation: a corpus name, a file or a folder")
    .argument("<response>", "a system's annotation of the same text")
    .addOption(new Option("--match <kind>", "when two mentions are the same").choices(MATCHES))
    .option("--keep-singletons", "count entities that have one mention")
    .addOption(new Option("--drop-singletons", "leave them out").conflicts("keepSingletons"))
    .addOption(
      new Option(
        "--zero-match <kind>",
        "pair zeros by dependencies (the default) or by place",
      ).choices(ZERO_MATCHES),
    )
    .option("--split <name>", "score only this split of the key: train, dev or test")
    .option("--json", "print JSON")
    .addHelpText("after", HELP)
    .action(async (key: string, response: string, flags: Flags) => {
      const { score } = await import("../../experiments/score.js");
      const { match, zeroMatch, split, json } = flags;
      const keepSingletons = flags.dropSingletons ? false : flags.keepSingletons;
      const options = { ...loadOptionsOf(flags, split), match, zeroMatch, keepSingletons };
      print(await score(key, response, options), json, describe);
    });
}
