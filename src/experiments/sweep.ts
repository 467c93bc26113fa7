/** The first paper's experiment: one system on each of BERT's layers (its section 4.3.3). */
import { sortBy, uniq, uniqBy } from "es-toolkit";
import type { Corpus } from "../corpora/corpus.js";
import { transferIdentity, withSeenMark } from "../evaluation/record.js";
import { corpusFolder, type Run, USER_RUNS_FOLDER, writeRun } from "../evaluation/store.js";
import {
  allLayerSettings,
  type LayerSetting,
  layersOf,
  loadEncoder,
} from "../neural/encoder/encoder.js";
import { InputError } from "../support/errors.js";
import { checkOutputFolder } from "../support/files.js";
import type { Progress } from "../support/progress.js";
import {
  documentsRead,
  execute,
  finishedRun,
  type Job,
  jobOf,
  planRun,
  type RunOptions,
  scoreModel,
  warnOfSeen,
} from "./run.js";
import { openCorpus, type OpenCorpus, select, splitsOf } from "./selection.js";

interface CellOptions extends RunOptions {
  /** Repeats the runs made before this ISO time: a `force` that survives a restart. */
  readonly redoBefore?: string;
}

/** One model's job on its own corpus, and then one on each other corpus. */
type Jobs = readonly [Job, ...Job[]];

interface Cell {
  readonly options: CellOptions;
  readonly jobs: Jobs;
  /** Undefined stands for a run not yet done. */
  runs: (Run | undefined)[];
}

function jobOn(target: OpenCorpus, job: Job, { includeSeen }: RunOptions): Job {
  const { trainedOn, identity, resolver } = job;
  if (!resolver.learns) {
    return jobOf(target, { ...job, identity: { ...identity, corpus: target } }, {});
  }
  const scored = select(target, splitsOf(target, { learns: false }), { trainedOn, includeSeen });
  return {
    ...job,
    identity: withSeenMark(transferIdentity(identity, target), scored.seen),
    scored,
    typed: { corpus: target.typed, trainedOn: job.typed.corpus },
  };
}

type Corpora = readonly [OpenCorpus, ...OpenCorpus[]];

async function jobsOf([corpus, ...targets]: Corpora, options: RunOptions): Promise<Jobs> {
  const own = jobOf(corpus, await planRun(corpus, options), options);
  return [own, ...targets.map((target) => jobOn(target, own, options))];
}

async function finishedRuns(jobs: readonly Job[], options: CellOptions): Promise<Cell["runs"]> {
  const { redoBefore = "" } = options;
  const runs = await Promise.all(jobs.map((job) => finishedRun(job, options)));
  return runs.map((run) => (run && run.record.createdAt >= redoBefore ? run : undefined));
}

async function cellOf(corpora: Corpora, options: CellOptions): Promise<Cell> {
  const jobs = await jobsOf(corpora, options);
  return { options, jobs, runs: await finishedRuns(jobs, options) };
}

/** Trains once and records the runs that the folder lacks. It never replaces a finished one. */
async function complete(cell: Cell, onProgress = cell.options.onProgress): Promise<void> {
  const jobs = cell.jobs.map((job) => ({ ...job, context: { ...job.context, onProgress } }));
  // Another process that shares the folder may have got here first.
  const quiet = { ...cell.options, onWarning: () => undefined };
  cell.runs = await finishedRuns(jobs, quiet);
  if (!cell.runs.includes(undefined)) return;
  await execute(jobs[0]!, async (own, model) => {
    for (const [at, job] of jobs.entries()) {
      if (cell.runs[at]) continue;
      cell.runs[at] = at === 0 ? own : await scoreModel(job, model);
      await writeRun(cell.options.out ?? USER_RUNS_FOLDER, cell.runs[at]);
    }
  });
}

export interface SweepOptions extends Omit<CellOptions, "system" | "layers" | "seed"> {
  /** `paper-compact` by default. */
  readonly system?: string;
  /** Every layer, `last4` and `all` by default. */
  readonly layers?: readonly LayerSetting[];
  /** `[1]` by default. */
  readonly seeds?: readonly number[];
  /** Rules to score beside the sweep. `nearest-np` and `nearest-subject` by default. */
  readonly baselines?: readonly string[];
  /** `I/N`: do only the Ith of N shares of the runs, counting from 1. */
  readonly shard?: string;
  /** Other corpora to score each model and each rule on: their dev and test splits, or all. */
  readonly testOn?: readonly (string | Corpus)[];
}

/** Picks this shard's share of any list. */
function shareOf(shard = "1/1"): <T>(items: readonly T[]) => T[] {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) {
    throw new InputError(`invalid shard: ${shard}. Use I/N with I from 1 to N, such as 2/4.`);
  }
  return (items) => items.filter((_, at) => at % count === index - 1);
}

/** One pass to the highest layer serves the lower ones too. */
function deepestFirst(models: readonly Jobs[]): Jobs[] {
  const layers = ([{ resolver, context }]: Jobs): number[] =>
    layersOf(resolver.layers!, context.encoder!.config.num_hidden_layers);
  const encoded = models.filter(([{ context }]) => context.encoder);
  return sortBy(encoded, [(jobs) => -layers(jobs).at(-1)!, (jobs) => -layers(jobs).length]);
}

async function embed(jobs: Jobs, shard?: string): Promise<void> {
  const [{ resolver, context }] = jobs;
  await resolver.prepare?.(shareOf(shard)(uniq(jobs.flatMap(documentsRead))), context);
}

/** Rewords one run's progress as the sweep's, with the time left for all the runs to come. */
function sweepProgress(
  total: number,
  { onProgress }: SweepOptions,
): (done: number, label: string) => (progress: Progress) => void {
  const started = performance.now();
  return (done, label) => {
    const secondsPerRun = (performance.now() - started) / 1000 / done;
    let fraction = 0;
    return (progress) => {
      if (progress.task.startsWith("training")) fraction = progress.done / progress.total;
      const pace = done > 0 ? secondsPerRun : (performance.now() - started) / 1000 / fraction;
      const secondsLeft = Number.isFinite(pace) ? pace * (total - done - fraction) : undefined;
      const task = `run ${done + 1} of ${total} (${label}), ${progress.task}`;
      onProgress?.({ ...progress, task, secondsLeft });
    };
  };
}

/** The corpora of `testOn`, each once. The sweep's own corpus is scored anyway. */
async function targetsOf(corpus: Corpus, options: SweepOptions): Promise<OpenCorpus[]> {
  const targets = new Map<string, OpenCorpus>();
  for (const source of options.testOn ?? []) {
    const target = await openCorpus(source, { ...options, language: undefined });
    if (target.checksum !== corpus.checksum) targets.set(target.checksum, target);
  }
  return [...targets.values()];
}

/** A sweep whose corpora are open and whose runs are listed. */
export interface Sweep {
  readonly corpora: Corpora;
  readonly rules: readonly CellOptions[];
  readonly models: readonly CellOptions[];
}

export async function planSweep(source: string | Corpus, options: SweepOptions): Promise<Sweep> {
  const { system = "paper-compact", seeds = [1], out = USER_RUNS_FOLDER, redoBefore } = options;
  const { baselines = ["nearest-np", "nearest-subject"], force, onWarning, signal } = options;
  const corpus = await openCorpus(source, options);
  const corpora = [corpus, ...(await targetsOf(corpus, options))] as const;
  const layers = options.layers ?? allLayerSettings(await loadEncoder(options));
  // Seed by seed, so that a sweep cut short already has a whole curve.
  const models = [...new Set(seeds)].flatMap((seed) =>
    [...new Set(layers.map(String))].map((layer) => ({ ...options, system, layers: layer, seed })),
  );
  const common = { out, force, redoBefore, onWarning, signal };
  return { corpora, rules: baselines.map((rule) => ({ ...common, system: rule })), models };
}

async function cellsOf({ corpora, rules, models }: Sweep, shard?: string): Promise<Cell[]> {
  const share = shareOf(shard);
  const cells: Cell[] = [];
  for (const each of [...share(rules), ...share(models)]) cells.push(await cellOf(corpora, each));
  return cells;
}

/** What the folder holds of a shard's runs, or of all. Undefined stands for a run not yet done. */
export async function recordedRuns(sweep: Sweep, shard?: string): Promise<(Run | undefined)[]> {
  return (await cellsOf(sweep, shard)).flatMap(({ runs }) => runs);
}

/** One model for each layer setting that reads the encoder. */
export async function encodingsOf({ corpora, models }: Sweep): Promise<Jobs[]> {
  const settings: Jobs[] = [];
  for (const each of uniqBy(models, ({ layers }) => layers)) {
    settings.push(await jobsOf(corpora, each));
  }
  return deepestFirst(settings);
}

/**
 * Encodes one share of the documents, for the runs of every shard. A shard that stopped at its own
 * highest layer would replace the files that another is reading with shallower ones.
 */
export async function embedShare(encodings: readonly Jobs[], shard: string): Promise<void> {
  for (const jobs of encodings) await embed(jobs, shard);
}

/** Returns the baselines' runs and the sweep's. Finished runs are read back, not repeated. */
export async function sweepLayers(
  source: string | Corpus,
  options: SweepOptions = {},
): Promise<Run[]> {
  const { shard, out = USER_RUNS_FOLDER } = options;
  // A mistyped shard costs no loading.
  shareOf(shard);
  const sweep = await planSweep(source, options);
  const cells = await cellsOf(sweep, shard);
  cells.at(-1)?.jobs.forEach(warnOfSeen);

  const undone = cells.filter(({ runs }) => runs.includes(undefined));
  for (const { name } of undone.length > 0 ? sweep.corpora : []) {
    await checkOutputFolder(corpusFolder(out, name));
  }
  const slow = undone.filter(({ jobs }) => jobs[0].context.encoder);
  for (const cell of undone) if (!slow.includes(cell)) await complete(cell);
  if (slow.length > 0) {
    const encodings = shard ? await encodingsOf(sweep) : deepestFirst(slow.map(({ jobs }) => jobs));
    if (shard) await embedShare(encodings, shard);
    await embed(encodings[0]!);
  }
  const progressOf = sweepProgress(slow.length, options);
  for (const [done, cell] of slow.entries()) {
    const label = `layer ${cell.options.layers}, seed ${cell.options.seed}`;
    await complete(cell, progressOf(done, label));
  }
  return cells.flatMap(({ runs }) => runs as Run[]);
}
