import { groupBy } from "../support/collections.js";
import { type Corpus, documentsOf, type Split, SPLITS } from "./corpus.js";
import { type CorpusCounts, countsOf } from "./counts.js";
import { corpusFrom, type LoadOptions } from "./load.js";
import { besidePaper, type PaperCount } from "./paper-counts.js";

export interface CorpusStats extends CorpusCounts {
  readonly name: string;
  readonly checksum: string;
  readonly languages: readonly string[];
  readonly splitRule: string | null;
  readonly splits: Readonly<Partial<Record<Split, CorpusCounts>>>;
  readonly genres: Readonly<Record<string, CorpusCounts>>;
  /** The files that `skipBad` left out. */
  readonly skippedFiles: number;
  /** On OntoNotes, its counts beside those that Aloraini and Poesio (2020) publish. */
  readonly paper?: readonly PaperCount[];
}

/** Counts a corpus, or one split of it: in all, by split and by genre. */
export async function stats(
  source: string | Corpus,
  options: LoadOptions = {},
): Promise<CorpusStats> {
  const corpus = await corpusFrom(source, options);
  const documents = documentsOf(corpus, options.split);
  const shown = SPLITS.filter(
    (split) => corpus.splits[split] && split === (options.split ?? split),
  );
  const genres = [...groupBy(documents, ({ genre }) => genre)];
  const paper = await besidePaper(corpus, options.split);
  return {
    ...countsOf(documents),
    name: corpus.name,
    checksum: corpus.checksum,
    languages: [...new Set(documents.map(({ language }) => language))],
    splitRule: corpus.splitRule ?? null,
    splits: Object.fromEntries(shown.map((split) => [split, countsOf(corpus.splits[split]!)])),
    genres: Object.fromEntries(genres.map(([genre, own]) => [genre, countsOf(own)])),
    skippedFiles: corpus.skipped?.length ?? 0,
    ...(paper.length > 0 && { paper }),
  };
}
