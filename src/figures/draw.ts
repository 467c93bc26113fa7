import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadRecords, loadRuns, RESULTS_FOLDER, safeName } from "../records/store.js";
import { InputError, unknownName } from "../support/errors.js";
import { writeAtomically } from "../support/files.js";
import { startTask, type WorkOptions } from "../support/progress.js";
import { DRAWINGS } from "./drawings.js";
import { distinct } from "./labels.js";
import { poolRuns } from "./pools.js";
import { svgToPng, toSvg } from "./render.js";
import { type ResultRow, resultRows, resultsTable } from "./results-table.js";
import { saveTable } from "./save.js";
import type { Table } from "./table.js";
import { toText } from "./table-formats.js";

export interface ResultsOptions {
  /** The folder of runs, searched with its subfolders. The committed results by default. */
  readonly folder?: string;
  /** Only this corpus. */
  readonly corpus?: string;
}

export interface DrawOptions extends ResultsOptions, WorkOptions {
  /** Write to OUT/CORPUS/ instead of FOLDER/CORPUS/figures/. */
  readonly out?: string;
}

/** The names of the corpora that have runs. Their runs are loaded a corpus at a time. */
async function corporaIn({ folder, corpus }: ResultsOptions): Promise<string[]> {
  const names = distinct((await loadRecords({ folder })).map((record) => record.corpus.name));
  if (corpus === undefined || names.length === 0) return names;
  if (!names.includes(corpus)) throw unknownName("corpus among these runs", corpus, names);
  return [corpus];
}

/** One row for each corpus, split and configuration, with its seeds pooled. */
export async function listResults(options: ResultsOptions = {}): Promise<ResultRow[]> {
  const rows: ResultRow[] = [];
  for (const corpus of await corporaIn(options)) {
    rows.push(...resultRows(await loadRuns({ folder: options.folder, corpus })));
  }
  return rows;
}

/** The same as `listResults`, as one table of text for each corpus. */
export async function describeResults(options: ResultsOptions = {}): Promise<string> {
  const { folder = RESULTS_FOLDER } = options;
  const tables: string[] = [];
  for (const corpus of await corporaIn(options)) {
    tables.push(toText(resultsTable(await loadRuns({ folder, corpus }))));
  }
  return tables.join("\n\n\n") || `${folder} holds no run records.`;
}

/** A PNG's bytes depend on the machine's fonts, so it is made anew only when its SVG changes. */
async function writeFigure(svg: string, base: string): Promise<string[]> {
  const [svgPath, pngPath] = [`${base}.svg`, `${base}.png`];
  const both = existsSync(svgPath) && existsSync(pngPath);
  if (!both || readFileSync(svgPath, "utf8") !== svg) {
    await writeAtomically(pngPath, await svgToPng(svg));
    await writeAtomically(svgPath, svg);
  }
  return [svgPath, pngPath];
}

async function writeTable(table: Table, base: string): Promise<string[]> {
  const paths = [`${base}.md`, `${base}.csv`];
  for (const path of paths) await saveTable(table, path);
  return paths;
}

/** Draws every figure and table that each corpus's runs allow. Returns the files' paths. */
export async function drawFigures(options: DrawOptions = {}): Promise<string[]> {
  const { folder = RESULTS_FOLDER, out } = options;
  const corpora = await corporaIn(options);
  if (corpora.length === 0) throw new InputError(`${folder}: no run records to draw from`);
  const advance = startTask("drawing", corpora.length * DRAWINGS.length, "drawings", options);
  const writes: Promise<string[]>[] = [];
  for (const corpus of corpora) {
    const pools = poolRuns(await loadRuns({ folder, corpus }));
    const target = out ? join(out, safeName(corpus)) : join(folder, safeName(corpus), "figures");
    for (const { name, select, draw } of DRAWINGS) {
      const runs = select(pools).flatMap((pool) => pool.runs);
      if (runs.length > 0) {
        const [drawn, base] = [draw(runs), join(target, name)];
        const write =
          "rows" in drawn ? writeTable(drawn, base) : writeFigure(await toSvg(drawn), base);
        // A PNG is painted on another thread while the next figure is drawn. A failure surfaces below.
        write.catch(() => {});
        writes.push(write);
      }
      await advance();
    }
  }
  return (await Promise.all(writes)).flat();
}
