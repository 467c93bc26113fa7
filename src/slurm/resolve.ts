/** `resolve` as two jobs: an array whose tasks each answer one part, and one that joins the parts. */
import { createReadStream, existsSync } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { join, resolve as absolute } from "node:path";
import { range, sumBy } from "es-toolkit";
import { z } from "zod";
import { loadReader } from "../model/entity.js";
import { chooseModel } from "../model/shipped.js";
import {
  checkTargets,
  type FileOptions,
  isPipe,
  jobFor,
  settingsOf,
  writeAnswers,
} from "../model/text/files.js";
import { type Input, JOB_FOLDER_ENDING, type Part } from "../model/text/inputs.js";
import { outputFor } from "../model/text/output.js";
import { cutIntoParts } from "../model/text/parts.js";
import { errorAt, InputError } from "../support/errors.js";
import { readJson, writeAtomically } from "../support/files.js";
import { sha256 } from "../support/hash.js";
import type { WorkOptions } from "../support/progress.js";
import { donePath, missingShards, partsFolder, type Plan, type Tasks } from "./job-folder.js";
import { type Planned, type Submission, submit, type SubmitOptions } from "./submit.js";

type Settings = Omit<FileOptions, keyof WorkOptions | "write" | "onError" | "reader"> & {
  readonly out: string;
};

export interface ResolveWork {
  readonly settings: Settings;
  /** With the time of each one's last change. */
  readonly inputs: readonly (Input & { readonly changed: number })[];
  readonly parts: readonly Part[];
  /** Of the inputs, the settings and the model. */
  readonly checksum: string;
}

async function dated(input: Input): Promise<ResolveWork["inputs"][number]> {
  const found = input.path === "-" ? undefined : await stat(input.path);
  if (!found?.isFile() || /^\/dev\/(std|fd\/)/.test(input.path)) {
    throw errorAt(input.name, undefined, "the nodes cannot read this. Save it as a file first.");
  }
  // Whole seconds, since a network's disk may show each node another fraction.
  return { ...input, bytes: found.size, changed: Math.floor(found.mtimeMs / 1000) };
}

export async function submitResolve(
  paths: readonly string[],
  settings: Settings,
  options: SubmitOptions,
): Promise<Submission> {
  const { onProgress, onWarning, signal } = options;
  const { out } = settings;
  const job = await jobFor(paths, { ...settings, onProgress, onWarning, signal });
  const inputs = await Promise.all(job.inputs.map(dated));
  await checkTargets(job, out);
  if (await isPipe(job, out)) throw errorAt(out, undefined, "the nodes need a file to write.");

  const prepare = async (
    folder: string,
    unfinished?: Plan<ResolveWork>,
  ): Promise<Planned<ResolveWork>> => {
    // Fetches the encoder and checks the model. No network is run.
    await loadReader(await chooseModel(job.options), job.options);
    const checksum = sha256(
      JSON.stringify([inputs, settings.from]) + (await settingsOf(job.options)),
    );
    if (unfinished && existsSync(partsFolder(folder))) {
      // The parts stay as they were cut, whatever `shards` says now.
      if (unfinished.work.checksum === checksum) {
        const { kind, shards, work } = unfinished;
        return {
          kind,
          shards,
          pending: missingShards(folder, unfinished),
          work: { ...work, settings },
        };
      }
      throw new InputError(
        `${folder} holds unfinished work on other input or with other options. ` +
          "Give another --out, or delete that folder to start again.",
      );
    }
    await rm(partsFolder(folder), { recursive: true, force: true });
    const parts = await cutIntoParts(job, options.shards);
    const work = { settings, inputs, parts, checksum };
    return { kind: "resolve", shards: parts.length, pending: range(1, parts.length + 1), work };
  };
  return submit(absolute(out) + JOB_FOLDER_ENDING, prepare, options);
}

const partPath = (folder: string, shard: number): string => join(partsFolder(folder), `${shard}`);

const tallySchema = z.object({ documents: z.int(), bad: z.int() });

async function* joined(paths: readonly string[]): AsyncGenerator<Uint8Array> {
  for (const path of paths) yield* createReadStream(path);
}

export const RESOLVE_TASKS: Tasks<ResolveWork> = {
  async shard(folder, { work: { settings, inputs, parts } }, shard, work) {
    const part = parts[shard - 1]!;
    for (const input of inputs.slice(...part.inputs)) {
      const { bytes, changed } = await dated(input);
      if (bytes === input.bytes && changed === input.changed) continue;
      throw errorAt(input.name, undefined, "has changed since the work was divided.");
    }
    const output = outputFor(inputs, settings, part.header);
    const job = { inputs, output, options: { ...settings, ...work }, part };
    return writeAnswers(job, partPath(folder, shard));
  },

  async gather(folder, { work: { settings, inputs, parts } }) {
    const { out } = settings;
    const paths = parts.map((_, at) => partPath(folder, at + 1));
    if (!outputFor(inputs, settings).isFolder) await writeAtomically(out, joined(paths));
    else {
      for (const [at, part] of parts.entries()) {
        for (const { relative } of inputs.slice(...part.inputs)) {
          // A file that could not be read has no answer.
          const answer = join(paths[at]!, relative);
          if (existsSync(answer)) await writeAtomically(join(out, relative), joined([answer]));
        }
      }
    }
    const tallies = await Promise.all(
      parts.map((_, at) => readJson(donePath(folder, "shard", at + 1), tallySchema)),
    );
    const [documents, bad] = [sumBy(tallies, (it) => it.documents), sumBy(tallies, (it) => it.bad)];
    const lines = [`The answers for ${documents - bad} documents are in ${out}.`];
    if (bad > 0) lines.push(`${bad} more could not be resolved: see ${join(folder, "logs")}.`);
    return { summary: lines.join("\n"), ok: bad === 0 };
  },
};
