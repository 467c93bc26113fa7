/** From a copy of OntoNotes to Tables 2 to 5 and Figure 3 of Aloraini and Poesio (2020). */
import { join } from "node:path";
import { pick, uniq } from "es-toolkit";
import { type CorpusStats, stats } from "../../corpora/stats.js";
import type { Run } from "../../evaluation/store.js";
import { runExperiment } from "../../experiments/run.js";
import { openCorpus, type OpenCorpus, type ReadOptions } from "../../experiments/selection.js";
import { sweepLayers } from "../../experiments/sweep.js";
import {
  allLayerSettings,
  encoderLayers,
  type LayerSetting,
  loadEncoder,
} from "../../neural/encoder/encoder.js";
import { InputError, unknownName } from "../../support/errors.js";
import { checkOutputFolder } from "../../support/files.js";
import type { JsonObject } from "../../support/hash.js";
import { type Progress, warn } from "../../support/progress.js";
import { chooseResolver } from "../../systems/systems.js";
import { saveFigure, saveTable } from "../save.js";
import type { Table } from "../table.js";
import { PUBLISHED_LANGUAGES, PUBLISHED_NAMES } from "./published.js";
import { FULL_SIZES, type Study, studyOf } from "./study.js";
import { officialCountsTable, systemGenresTable, systemsTable } from "./systems.js";
import { layerChoiceTable, PAPER_LAYER, publishedSweepFigure } from "./variants.js";

type Language = keyof typeof PUBLISHED_LANGUAGES;

interface ReproduceOptions extends ReadOptions {
  /** The folder for the tables, the figure and each language's runs. `reproduction` by default. */
  readonly out?: string;
  /** The rows of Tables 3 and 4 to run beside `paper`. All by default. */
  readonly systems?: readonly string[];
  /** The layers for Table 5 and Figure 3 beside the tenth. All, `last4` and `all` by default. */
  readonly layers?: readonly LayerSetting[];
  /** `[1]` by default. */
  readonly seeds?: readonly number[];
  /** A Hugging Face name or a folder. It also gives the static word vectors. */
  readonly encoder?: string;
  /** Hyperparameters to change, by system. */
  readonly options?: Readonly<Record<string, JsonObject>>;
}

/** Twelve blocks need half the usual batch to fit in an ordinary machine's memory. */
const SMALLER_BATCHES: Readonly<Record<string, JsonObject>> = {
  "bert-finetuned": { batchSize: 4 },
};

/** The options of `paper` and of each other system to run, checked before any work begins. */
function settingsOf({ systems, encoder, options = {} }: ReproduceOptions): Map<string, JsonObject> {
  const known = Object.keys(PUBLISHED_NAMES);
  const unknown = [...(systems ?? []), ...Object.keys(options)].find((it) => !known.includes(it));
  if (unknown !== undefined) throw unknownName("system of the paper", unknown, known);
  const wanted = known.filter(
    (system) => system === "paper" || (systems?.includes(system) ?? true),
  );
  return new Map(
    wanted.map((system) => {
      const isStatic = "embeddings" in chooseResolver({ system }).options;
      const vectors: JsonObject = isStatic && encoder ? { embeddings: encoder } : {};
      const own = {
        ...FULL_SIZES[system],
        ...SMALLER_BATCHES[system],
        ...vectors,
        ...options[system],
      };
      chooseResolver({ system, options: own });
      return [system, own];
    }),
  );
}

/** One language of the release, with the runs that it has so far. */
interface Part {
  readonly language: Language;
  readonly corpus: OpenCorpus;
  readonly counts: CorpusStats;
  readonly runs: Map<string, Run>;
}

async function openPart(path: string, language: Language, options: ReadOptions): Promise<Part> {
  const corpus = await openCorpus(path, { ...options, language });
  const counts = await stats(corpus);
  if (!counts.paper) throw new InputError(`${path} does not have the layout of OntoNotes 5.0`);
  const name = `${corpus.name} (${PUBLISHED_LANGUAGES[language]})`;
  if (counts.paper.some(({ differs }) => differs)) {
    warn(
      options,
      `the counts of ${name} are not the paper's. See table-2 before you trust a score`,
    );
  }
  return { language, corpus, counts: { ...counts, name }, runs: new Map() };
}

/** Both languages' records bear the folder's name, so tables get them under one that says which. */
function studyOfPart({ runs, counts: { name } }: Part): Study {
  return studyOf(
    [...runs.values()].map(({ record, predictions }) => ({
      record: { ...record, corpus: { ...record.corpus, name } },
      predictions,
    })),
  );
}

async function writeTable(table: Table, base: string): Promise<string[]> {
  const paths = ["md", "csv", "tex"].map((ending) => `${base}.${ending}`);
  for (const path of paths) await saveTable(table, path);
  return paths;
}

/** Tables 3 and 4 have the model at the paper's own layer, whichever is best here. */
function tablesOf(study: Study, language: Language): Record<string, Table> {
  const others = study.sweep.filter(({ record }) => record.config.layers !== PAPER_LAYER);
  const compared = { ...study, pools: study.pools.filter((pool) => !others.includes(pool)) };
  const systems: Record<string, Table> =
    language === "ar"
      ? { "table-3": systemsTable(compared) }
      : { "table-4": systemGenresTable(compared), "table-4-overall": systemsTable(compared) };
  return { ...systems, [`table-5-${language}`]: layerChoiceTable(study) };
}

async function writeScores(parts: readonly Part[], out: string): Promise<string[]> {
  const studies = parts.map(studyOfPart);
  const paths: string[] = [];
  for (const [at, { language }] of parts.entries()) {
    for (const [name, table] of Object.entries(tablesOf(studies[at]!, language))) {
      paths.push(...(await writeTable(table, join(out, name))));
    }
  }
  const figure = publishedSweepFigure(studies[0]!, ...studies.slice(1));
  const pictures = ["svg", "png", "tex"].map((ending) => join(out, `figure-3.${ending}`));
  for (const path of pictures) await saveFigure(figure, path);
  return [...paths, ...pictures, join(out, "figure-3.pdf")];
}

/**
 * Runs the paper's experiments on Chinese and Arabic, or on `language` alone, and returns the paths
 * of the tables and the figure. Called again, it keeps finished runs and resumes a stopped one.
 */
export async function reproduce(path: string, options: ReproduceOptions = {}): Promise<string[]> {
  const { out = "reproduction", seeds = [1], language } = options;
  const languages = Object.keys(PUBLISHED_LANGUAGES) as Language[];
  const chosen = languages.filter((each) => each === (language ?? each));
  if (chosen.length === 0) throw unknownName("language of the paper", language!, languages);
  const settings = settingsOf(options);
  await checkOutputFolder(out);
  const parts: Part[] = [];
  for (const each of chosen) parts.push(await openPart(path, each, options));
  const counts = officialCountsTable(parts.map((part) => part.counts));
  const countPaths = await writeTable(counts, join(out, "table-2"));

  const encoder = await loadEncoder(options);
  const layers = uniq([PAPER_LAYER, ...(options.layers ?? allLayerSettings(encoder))].map(String));
  for (const setting of layers) encoderLayers(encoder, setting);

  const run = async ({ language, corpus, runs }: Part, system: string): Promise<void> => {
    const onProgress = (progress: Progress): void =>
      options.onProgress?.({ ...progress, task: `${language}, ${system}: ${progress.task}` });
    const shared = {
      ...pick(options, ["encoder", "onWarning", "signal"]),
      ...{ system, options: settings.get(system), out: join(out, language), onProgress },
    };
    const found = system === "paper" ? await sweepLayers(corpus, { ...shared, layers, seeds }) : [];
    for (const seed of system === "paper" ? [] : seeds) {
      found.push(await runExperiment(corpus, { ...shared, seed }));
    }
    for (const each of found) runs.set(each.record.id, each);
  };

  // The tables stand, with rows that read "not run", while the two slow systems train.
  const [quick, slow] = [false, true].map((isSlow) =>
    [...settings.keys()].filter((system) => system in FULL_SIZES === isSlow),
  );
  let paths: string[] = [];
  for (const stage of [quick!, ...slow!.map((system) => [system])]) {
    for (const system of stage) for (const part of parts) await run(part, system);
    paths = await writeScores(parts, out);
  }
  return [...countPaths, ...paths];
}
