/** The commands that fetch, count, convert and score corpora. */
import { type Command, Option } from "commander";
import type { CorpusListing, FetchedCorpus } from "../corpora/get.js";
import type { CorpusCounts, CorpusStats, PaperCount } from "../corpora/stats.js";
import type { Marks } from "../document/model.js";
import { MATCHES, ZERO_MATCHES } from "../evaluation/alignment.js";
import type { Scores } from "../evaluation/counts.js";
import type { CoreferenceScores, ScoreOptions } from "../evaluation/score.js";
import type { Table } from "../reports/table.js";
import { formatBytes } from "../support/cache.js";
import { addCorpusOptions, CORPUS_HELP, type CorpusFlags, loadOptionsOf } from "./options.js";
import { print, printText, TERMINAL } from "./terminal.js";

const DATA_HELP = `
PRODROP_MIRROR names a folder of NAME.tar.gz archives, which is tried before any download.
PRODROP_GITHUB_URL replaces https://github.com. One failure does not stop the other corpora,
and a second call fetches only what is missing.
The groups are \`treebanks\`, \`ud-sample\`, \`mix\` (what the shipped models learn from) and \`all\`.

Examples:
  prodrop data list
  prodrop data get ancora-es
  prodrop data get treebanks korkor-hu`;

function describeMarks({ zeros, person, links, chains, singletons }: Marks): string {
  const marked = [
    zeros.length > 0 && `zeros (${zeros.join(", ")})`,
    person && "their person",
    links && (zeros.length > 0 ? "their antecedents" : "some zeros with their antecedents"),
    chains && "overt chains",
    singletons && "singletons",
  ];
  return marked.filter(Boolean).join(", ") || "no zeros and no coreference";
}

function describeListing(corpus: CorpusListing): string {
  const { name, language, description, licence, credit, bytes, path, downloadable } = corpus;
  const absent = downloadable
    ? `no; run \`prodrop data get ${name}\``
    : "no, and it has no public source";
  return [
    `${name} (${language}, ${formatBytes(bytes)}): ${description}`,
    `  licence: ${licence}`,
    `  credit:  ${credit}`,
    `  present: ${path ? `yes, at ${path}` : absent}`,
    ...(corpus.marks ? [`  marks:   ${describeMarks(corpus.marks)}`] : []),
  ].join("\n");
}

function describeList(corpora: readonly CorpusListing[]): string {
  const sample = "The small corpus `sample` comes with prodrop.";
  return [...corpora.map(describeListing), sample].join("\n\n");
}

function describeFetched({ name, path, from }: FetchedCorpus): string {
  return `${name} is at ${path} (from the ${from}; content checked)`;
}

export function dataCommand(program: Command): void {
  const data = program
    .command("data")
    .description("List and fetch the corpora that are known by name.")
    .addHelpText("afterAll", DATA_HELP);
  data
    .command("list")
    .description("Show each corpus's licence, credit and size, and whether it is present.")
    .option("--json", "print JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const { listCorpora } = await import("../corpora/get.js");
      print(listCorpora(), json, describeList);
    });
  data
    .command("get")
    .description("Put corpora into the cache, from the mirror or their public sources.")
    .argument("<names...>", "names from `prodrop data list`, or groups")
    .option("--json", "print JSON: an object for one corpus, and a list for several")
    .action(async (names: string[], { json }: { json?: boolean }) => {
      const { getCorpora } = await import("../corpora/get.js");
      const fetched = await getCorpora(names, TERMINAL);
      const isOne = names.length === 1 && names[0] === fetched[0]?.name;
      print(isOne ? fetched[0] : fetched, json, () => fetched.map(describeFetched).join("\n"));
    });
}

const STATS_HELP = `
A word is a token of the corpus, with punctuation and without zeros. A zero is anaphoric
when an earlier overt mention is in its entity. It is unreachable when no candidate, a
phrase before it in its sentence or the two before, is such a mention.

Examples:
  prodrop stats sample
  prodrop stats ontonotes-release-5.0 --lang zh --split test --json`;

const MEASURES: Record<keyof CorpusCounts, string> = {
  documents: "documents",
  sentences: "sentences",
  words: "words",
  zeros: "zeros",
  anaphoricZeros: "anaphoric zeros",
  unreachableZeros: "unreachable",
  nonAnaphoricZeros: "not anaphoric",
};

function rowOf(part: string, counts: CorpusCounts): Table["rows"][number] {
  const measures = Object.keys(MEASURES) as (keyof CorpusCounts)[];
  return { part, ...Object.fromEntries(measures.map((key) => [key, counts[key]])) };
}

function countsTable(stats: CorpusStats): Table {
  const section = (kind: string, parts: Record<string, CorpusCounts>): Table["rows"] =>
    Object.entries(parts).map(([name, counts]) => rowOf(`${kind} ${name}`, counts));
  const genres = Object.keys(stats.genres).length > 1 ? section("genre", stats.genres) : [];
  const rows = [rowOf("all", stats), ...section("split", stats.splits), ...genres];
  const measures = Object.entries(MEASURES).map(([key, label]) => ({ key, label }));
  return {
    title: `${stats.name} (${stats.languages.join(", ")}), checksum ${stats.checksum.slice(0, 12)}`,
    columns: [{ key: "part", label: "" }, ...measures],
    rows,
    notes: [
      ...(stats.splitRule ? [`Splits: ${stats.splitRule}.`] : []),
      ...(stats.marks ? [`Marks: ${describeMarks(stats.marks)}.`] : []),
      ...(stats.undecided ? [`Verbs that may or may not have a zero: ${stats.undecided}.`] : []),
      ...(stats.skippedFiles ? [`Bad files skipped: ${stats.skippedFiles}.`] : []),
    ],
  };
}

function paperCountsTable(counts: readonly PaperCount[]): Table {
  const rows = counts.map(({ table, part, measure, counted, published, differs }) => ({
    ...{ table, part, count: MEASURES[measure], here: counted, published },
    "": differs ? `DIFFERS by ${counted > published ? "+" : ""}${counted - published}` : "same",
  }));
  const columns = Object.keys(rows[0] ?? {}).map((key) => ({ key, label: key }));
  return { title: "Beside Aloraini and Poesio (2020), by official split", columns, rows };
}

export function statsCommand(program: Command): void {
  const command = program
    .command("stats")
    .description("Count a corpus's documents, sentences, words and zeros.")
    .argument("<corpus>", CORPUS_HELP)
    .option("--split <name>", "only this split: train, dev or test");
  addCorpusOptions(command)
    .option("--json", "print JSON")
    .addHelpText("after", STATS_HELP)
    .action(async (corpus: string, flags: CorpusFlags & { split?: string; json?: boolean }) => {
      const { stats } = await import("../corpora/stats.js");
      const { toText } = await import("../reports/table-formats.js");
      const found = await stats(corpus, loadOptionsOf(flags, flags.split));
      const tables = [countsTable(found), ...(found.paper ? [paperCountsTable(found.paper)] : [])];
      print(found, flags.json, () => tables.map(toText).join("\n\n"));
    });
}

interface ConvertFlags extends CorpusFlags {
  readonly to: "conllu";
  readonly split?: string;
  readonly out?: string;
}

const CONVERT_HELP = `
A zero is an empty node PRON, with its pronoun in FORM, its person, number and gender in
FEATS, and its predicate and role in DEPS. A tree becomes dependencies through its heads,
with \`dep\` for all but roles and punctuation, and a missing tag is X. An entity's or a
sentence's id that is taken is changed. Files that declare different global.Entity fields
are joined under the standard ones, and lose their other fields and links.

Example:
  prodrop convert sample --to conllu --split dev > dev.conllu`;

export function convertCommand(program: Command): void {
  const command = program
    .command("convert")
    .description("Write a corpus of any format as CoNLL-U with CorefUD's entities.")
    .argument("<corpus>", CORPUS_HELP)
    .addOption(
      new Option("--to <format>", "the format to write").choices(["conllu"]).default("conllu"),
    )
    .option("--split <name>", "only this split: train, dev or test")
    .option("--out <file>", "write to this file, not to standard output");
  addCorpusOptions(command)
    .addHelpText("after", CONVERT_HELP)
    .action(async (corpus: string, flags: ConvertFlags) => {
      const { convert } = await import("../corpora/load.js");
      const { checkOutput, writeAtomically } = await import("../support/files.js");
      const { localArchive } = await import("../corpora/storage.js");
      const inputs = [corpus, ...corpus.split("+")]
        .flatMap((it) => [it, it.replace(/@[^@]*$/, "")])
        .flatMap((it) => [it, localArchive(it) ?? it]);
      if (flags.out !== undefined) await checkOutput(flags.out, inputs);
      const text = await convert(corpus, { ...loadOptionsOf(flags, flags.split), to: flags.to });
      if (flags.out === undefined) printText(text);
      else await writeAtomically(flags.out, text);
    });
}

const SCORE_HELP = `
Defaults follow the key's format: exact match with singletons for CoNLL-2012 and
OntoNotes, and head match without singletons (as in CorefUD) for all others.

Documents pair by id, and the rest in order. Both sides must have the same words, but
their zeros may differ. The CoNLL-2012 scorer reads no words, so in that format a fifth
of them may differ. Against a CoNLL-U file, another format counts as \`convert\` writes it.

Mentions are paired one to one, in three rounds, with ties as in the CorefUD scorer:
  1. zeros of one sentence, by their dependencies (not with --zero-match linear);
  2. identical mentions, whose heads must also agree under --match head;
  3. the rest, by the share of the gold mention that is covered. \`head\` needs the same
     head, \`partial\` a response inside the gold mention and over its head, and \`exact\`
     has no third round.

A zero is detected if the response has one on its predicate, or without one in its gap.
JSON has muc, bcub, ceafe, conll, zero and detection. The last two are null where neither
side has a zero for them to count.

Example:
  prodrop score gold.conllu system.conllu --match partial --json`;

function describeScore(result: CoreferenceScores): string {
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

interface ScoreFlags extends CorpusFlags, ScoreOptions {
  readonly dropSingletons?: boolean;
  readonly json?: boolean;
}

export function scoreCommand(program: Command): void {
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
    .addHelpText("after", SCORE_HELP)
    .action(async (key: string, response: string, flags: ScoreFlags) => {
      const { score } = await import("../evaluation/score.js");
      const { match, zeroMatch, split, json } = flags;
      const keepSingletons = flags.dropSingletons ? false : flags.keepSingletons;
      const options = { ...loadOptionsOf(flags, split), match, zeroMatch, keepSingletons };
      print(await score(key, response, options), json, describeScore);
    });
}
