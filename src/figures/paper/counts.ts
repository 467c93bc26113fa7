import type { CorpusStats } from "../../corpora/stats.js";
import type { Row, Table } from "../table.js";
import { published, PUBLISHED_LANGUAGES } from "./published.js";

const MEASURES = {
  documents: "Documents",
  sentences: "Sentences",
  words: "Words",
  anaphoricZeros: "Anaphoric zeros",
};

/** The paper's Table 2: these corpora's counts by split, as `stats` gives them, above the published ones. */
export function countsTable(corpora: readonly CorpusStats[]): Table {
  const counted = corpora.flatMap((corpus) => {
    const splits = Object.entries(corpus.splits);
    return (splits.length > 0 ? splits : [["all", corpus] as const]).map(([split, counts]): Row => {
      const { documents, sentences, words, anaphoricZeros } = counts;
      return {
        source: "counted",
        corpus: corpus.name,
        split,
        documents,
        sentences,
        words,
        anaphoricZeros,
      };
    });
  });
  const printed = (["zh", "ar"] as const).flatMap((language) =>
    Object.entries(published().table2[language]).map(([split, counts]) => {
      return {
        source: "published",
        corpus: `OntoNotes, ${PUBLISHED_LANGUAGES[language]}`,
        split,
        ...counts,
      };
    }),
  );
  const headings = { source: "Source", corpus: "Corpus", split: "Split", ...MEASURES };
  return {
    title: "The corpora",
    notes: ["Published counts are Table 2 of Aloraini and Poesio (2020)."],
    columns: Object.entries(headings).map(([key, label]) => ({ key, label })),
    rows: [...counted, ...printed],
  };
}
