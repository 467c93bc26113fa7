import { type Corpus, documentsOf, splitOf } from "../corpora/corpus.js";
import { corpusFrom, type LoadOptions } from "../corpora/load.js";
import type { Document } from "../document/model.js";
import { corefudView } from "../formats/conllu/view.js";
import { type Match, MATCHES, ZERO_MATCHES, type ZeroMatch } from "../metrics/alignment.js";
import { type ClusterScores, clusterScores } from "../metrics/clusters.js";
import {
  type Annotation,
  type CoreferenceCounts,
  coreferenceCounts,
  type ScoreSettings,
} from "../metrics/coreference.js";
import { detectionCounts } from "../metrics/detection.js";
import { type MetricCounts, metricScores } from "../metrics/fractions.js";
import type { Scores } from "../metrics/resolution.js";
import { pairDocuments } from "../metrics/same-text.js";
import { unknownName } from "../support/errors.js";
import { startTask, warn } from "../support/progress.js";

/** What is left out follows the official scorer of the key's format. */
export interface ScoreOptions extends LoadOptions {
  readonly match?: Match;
  readonly keepSingletons?: boolean;
  readonly zeroMatch?: ZeroMatch;
  /** Score only this split of the key, and of the response if that has it too. */
  readonly split?: string;
}

export interface CoreferenceScores extends ClusterScores {
  /** The CorefUD zero score. Null when neither side has a zero after its entity's first mention. */
  readonly zero: Scores | null;
  /** Zeros found, linked or not. Null when neither side has any. */
  readonly detection: Scores | null;
  readonly documents: number;
  readonly settings: ScoreSettings;
}

/** A corpus's name or path, a loaded corpus, or documents (which take CorefUD's defaults). */
export type Scorable = string | Corpus | readonly Document[];

const COREFUD: ScoreSettings = { match: "head", keepSingletons: false, zeroMatch: "dependent" };
const CONLL_2012: ScoreSettings = { match: "exact", keepSingletons: true, zeroMatch: "dependent" };

/** More than any gap holds, so that empty nodes fall between two words' numbers. */
const EMPTY_NODES_IN_A_GAP = 2 ** 20;

function nodeNumber(id: string): number {
  const [word, empty = 0] = id.split(".").map(Number);
  return word! * EMPTY_NODES_IN_A_GAP + empty;
}

function annotationOf(document: Document): Annotation {
  const { sentences, entities } = corefudView(document);
  return entities.map(({ mentions }) =>
    mentions.map(({ sentence, nodes, head }) => {
      const all = sentences[sentence]!.nodes;
      const { id, empty, deps } = all[head]!;
      return {
        sentence,
        nodes: nodes.map((node) => nodeNumber(all[node]!.id)),
        head: nodeNumber(id),
        zero: empty ? deps : undefined,
      };
    }),
  );
}

function settingsOf({ formats }: Corpus, options: ScoreOptions): ScoreSettings {
  const isOntoNotes = formats?.some((format) => /^(CoNLL-2012|OntoNotes)/.test(format));
  const official = isOntoNotes ? CONLL_2012 : COREFUD;
  const {
    match = official.match,
    keepSingletons = official.keepSingletons,
    zeroMatch = official.zeroMatch,
  } = options;
  if (!MATCHES.includes(match)) throw unknownName("match", match, MATCHES);
  if (!ZERO_MATCHES.includes(zeroMatch)) throw unknownName("zero match", zeroMatch, ZERO_MATCHES);
  return { match, keepSingletons, zeroMatch };
}

async function corpusOf(source: Scorable, options: LoadOptions): Promise<Corpus> {
  if (typeof source === "string" || "documents" in source) return corpusFrom(source, options);
  return {
    name: "a list of documents",
    checksum: "",
    demonstration: false,
    documents: source,
    splits: {},
  };
}

function scoresUnlessEmpty(counts: readonly MetricCounts[]): Scores | null {
  return counts.some(({ key, response }) => key + response > 0) ? metricScores(counts) : null;
}

/** Scores a response's coreference against a key over the same text, in any formats. */
export async function score(
  key: Scorable,
  response: Scorable,
  options: ScoreOptions = {},
): Promise<CoreferenceScores> {
  const { split } = options;
  const gold = await corpusOf(key, options);
  const settings = settingsOf(gold, options);
  const found = await corpusOf(response, { ...options, split: undefined });
  const hasSplit = split !== undefined && found.splits[splitOf(split)]?.length;
  const pairs = pairDocuments(
    documentsOf(gold, split),
    documentsOf(found, hasSplit ? split : undefined),
    { ...options, lenient: [gold, found].some(({ formats }) => formats?.includes("CoNLL-2012")) },
  );

  const step = startTask("scoring", pairs.length, "documents", options);
  const counts: CoreferenceCounts[] = [];
  for (const [a, b] of pairs) {
    counts.push(coreferenceCounts(annotationOf(a), annotationOf(b), settings));
    await step();
  }
  if (counts.every(({ ceafe }) => ceafe.key === 0)) {
    const kind = settings.keepSingletons ? "entity" : "entity with two mentions";
    warn(options, `the key has no ${kind}, so its coreference scores are 0 whatever the response`);
  }
  const { conll, ...scores } = clusterScores(counts);
  return {
    ...scores,
    zero: scoresUnlessEmpty(counts.map(({ zero }) => zero)),
    conll,
    detection: scoresUnlessEmpty(pairs.map(([a, b]) => detectionCounts(a.zeros, b.zeros))),
    documents: pairs.length,
    settings,
  };
}
