import type { Corpus } from "../corpora/corpus.js";
import { corpusFrom, type LoadOptions } from "../corpora/load.js";
import { writeAtomically } from "../support/files.js";
import { startTask } from "../support/progress.js";
import { explorerPage } from "./explorer/page.js";
import { type FindOptions, findRecords, loadFound } from "./find-runs.js";

export interface ReportOptions extends FindOptions, LoadOptions {
  /** The HTML file to write. */
  readonly out: string;
}

export interface Report {
  readonly file: string;
  readonly corpus: string;
  readonly runs: number;
  readonly zeros: number;
  readonly bytes: number;
}

/** Writes the explorer for a corpus's recorded runs as one file, which quotes the corpus. */
export async function report(source: string | Corpus, options: ReportOptions): Promise<Report> {
  const { out, split, ...others } = options;
  const corpus = await corpusFrom(source, others);
  const step = startTask("making the report", 2, "steps", options);
  const runs = await loadFound(await findRecords(corpus, options));
  await step();
  const { html, ...counts } = await explorerPage(runs, corpus, { split });
  await step();
  await writeAtomically(out, html);
  return { file: out, corpus: corpus.name, ...counts, bytes: Buffer.byteLength(html) };
}
