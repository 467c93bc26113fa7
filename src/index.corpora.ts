export { convert, type ConvertOptions } from "./corpora/convert.js";
export { type Corpus, documentsOf, type Split } from "./corpora/corpus.js";
export type { CorpusCounts } from "./corpora/counts.js";
export { type CorpusListing, type FetchedCorpus, getCorpus, listCorpora } from "./corpora/get.js";
export { loadCorpus, type LoadOptions } from "./corpora/load.js";
export type { PaperCount } from "./corpora/paper-counts.js";
export { type CorpusStats, stats } from "./corpora/stats.js";
