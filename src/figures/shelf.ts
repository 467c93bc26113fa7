/** A folder's runs, whose scores are read only when asked for: they are most of a drawing's time. */
import { existsSync } from "node:fs";
import type { Prediction } from "../records/predictions.js";
import type { RunRecord } from "../records/record.js";
import { loadRecords, loadRuns, readRun, recordPath, type Run } from "../records/store.js";
import { chunks } from "../support/collections.js";

export interface Shelf {
  /** Their `predictions` throw until they are read. */
  readonly runs: readonly Run[];
  readScores(runs: readonly Run[]): Promise<void>;
}

export async function openShelf(folder: string): Promise<Shelf> {
  const scores = new Map<string, readonly Prediction[]>();
  const pathOf = ({ corpus, id }: RunRecord): string => recordPath(folder, corpus.name, id);
  const isUnread = ({ record }: Run): boolean => !scores.has(pathOf(record));
  const keep = (runs: readonly Run[]): void =>
    runs.forEach(({ record, predictions }) => scores.set(pathOf(record), predictions));
  return {
    runs: (await loadRecords({ folder })).map((record) => ({
      record,
      get predictions() {
        const known = scores.get(pathOf(record));
        if (!known) throw new Error(`the scores of ${record.id} were not asked for`);
        return known;
      },
    })),
    async readScores(runs) {
      const paths = runs.filter(isUnread).map(({ record }) => pathOf(record));
      // A few at a time, so that other threads decompress while this one parses.
      for (const group of chunks(
        paths.filter((path) => existsSync(path)),
        8,
      )) {
        keep(await Promise.all(group.map(readRun)));
      }
      // A record that lies elsewhere in the folder has to be searched for.
      for (const run of runs) {
        if (isUnread(run)) keep(await loadRuns({ folder, corpus: run.record.corpus.name }));
      }
    },
  };
}
