/** A sweep as three jobs: an array that encodes each document once, one that trains, and figures. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { range, uniq } from "es-toolkit";
import { knownByName } from "../corpora/catalog.js";
import { getCorpora } from "../corpora/get.js";
import { type Run, USER_RUNS_FOLDER } from "../evaluation/store.js";
import {
  embedShare,
  encodingsOf,
  planSweep,
  recordedRuns,
  sweepLayers,
  type SweepOptions,
} from "../experiments/sweep.js";
import { defaultEncoder } from "../neural/encoder/model-files.js";
import { nativeAdvice } from "../neural/native-install.js";
import { findNativePackage } from "../neural/tensorflow.js";
import { InputError } from "../support/errors.js";
import { sha256OfValue } from "../support/hash.js";
import { warn, type WorkOptions } from "../support/progress.js";
import type { Tasks } from "./job-folder.js";
import { type Planned, type Submission, submit, type SubmitOptions } from "./submit.js";

type Settings = Omit<SweepOptions, keyof WorkOptions | "shard" | "testOn"> & {
  readonly testOn?: readonly string[];
};

export interface SweepWork {
  readonly corpus: string;
  readonly settings: Settings;
}

/** The corpora that can be fetched, of those that an argument such as `A+B@GENRE` names. */
function namesIn(source: string): string[] {
  if (existsSync(source)) return [];
  return source
    .split("+")
    .map((part) => part.replace(/@.*/, ""))
    .filter((name) => !existsSync(name) && (knownByName(name) || /^(mix|ud-sample)$/.test(name)));
}

export function submitSweep(
  corpus: string,
  given: Settings,
  options: SubmitOptions,
): Promise<Submission> {
  const { onProgress, onWarning, signal } = options;
  const { force, ...same } = given;
  const prepare = async (
    _: string,
    unfinished?: Planned<SweepWork>,
  ): Promise<Planned<SweepWork>> => {
    await getCorpora([corpus, ...(given.testOn ?? [])].flatMap(namesIn), options);
    const since = (): string => unfinished?.work.settings.redoBefore ?? new Date().toISOString();
    const settings = { ...same, redoBefore: force ? since() : undefined };
    const sweep = await planSweep(corpus, { ...settings, onProgress, onWarning, signal });
    const encodes = (await encodingsOf(sweep)).length > 0;
    const shards = Math.min(options.shards, sweep.models.length);
    const pending: number[] = [];
    for (const shard of range(1, shards + 1)) {
      if ((await recordedRuns(sweep, `${shard}/${shards}`)).includes(undefined))
        pending.push(shard);
    }
    if (encodes && pending.length > 0 && !findNativePackage()) {
      warn(
        options,
        `without native TensorFlow, the jobs train 2 to 8 times slower. ${nativeAdvice()}`,
      );
    }
    return { kind: "sweep", shards, pending, encodes, work: { corpus, settings } };
  };
  const identity = { encoder: defaultEncoder(), ...same, corpus, out: undefined };
  const name = `sweep-${sha256OfValue(identity).slice(0, 8)}`;
  return submit(join(given.out ?? USER_RUNS_FOLDER, "slurm", name), prepare, options);
}

export const SWEEP_TASKS: Tasks<SweepWork> = {
  async encode(_, { shards, work: { corpus, settings } }, shard, work) {
    const sweep = await planSweep(corpus, { ...settings, ...work });
    await embedShare(await encodingsOf(sweep), `${shard}/${shards}`);
  },

  async shard(_, { shards, work: { corpus, settings } }, shard, work) {
    const runs = await sweepLayers(corpus, { ...settings, ...work, shard: `${shard}/${shards}` });
    return { runs: runs.map(({ record }) => record.id) };
  },

  async gather(_, { command, work: { corpus, settings } }, work) {
    const { drawFigures } = await import("../reports/draw.js");
    const { sweepText } = await import("../reports/results/layers.js");
    const { out: folder = USER_RUNS_FOLDER } = settings;
    const found = await recordedRuns(await planSweep(corpus, { ...settings, ...work }));
    const runs = found.filter((run): run is Run => run !== undefined);
    if (runs.length < found.length) {
      const count = `${found.length - runs.length} of ${found.length} runs`;
      throw new InputError(`${count} have gone from ${folder}, or are outdated. Run: ${command}`);
    }
    const lines = [sweepText(runs)];
    for (const scored of uniq(runs.map(({ record }) => record.corpus.name))) {
      const files = await drawFigures({ ...work, folder, corpus: scored });
      lines.push(`Figures and tables: ${dirname(files[0]!)}`);
    }
    return { summary: lines.join("\n"), ok: true };
  },
};
