/** One corpus's runs in the first paper's setting, sorted into the parts of its comparison. */
import { uniq } from "es-toolkit";
import { CATALOG } from "../../corpora/catalog.js";
import { SAMPLE_NAMES } from "../../corpora/embedded.js";
import type { Run } from "../../evaluation/store.js";
import { InputError, unknownName } from "../../support/errors.js";
import { sha256OfValue } from "../../support/hash.js";
import type { Figure } from "../figure.js";
import { intervalNote, Labels, optionText, versionNotes } from "../results/labels.js";
import {
  chooseSplit,
  familiesOf,
  hasSplit,
  highestOn,
  inPaperSetting,
  isPaperSystem,
  isTransfer,
  PAPER_SETTING,
  type Pool,
  poolRuns,
  resultOf,
} from "../results/pools.js";
import { ID_COLUMNS, idCell } from "../results/results-table.js";
import { onCurrentData, withMainEncoder, withoutVariants } from "../results/selection.js";
import { composeFigure } from "../style.js";
import type { Column, Row, Table } from "../table.js";

/** Stands wherever a score would, had there been a record. */
export const NOT_RUN = "not run";

export interface Study {
  readonly corpus: string;
  readonly split: string;
  /** Rules, and systems trained on this very corpus. */
  readonly pools: readonly Pool[];
  /** The paper's network at each layer that was run, in the configuration with the most layers. */
  readonly sweep: readonly Pool[];
  /** Which version of the corpus these are on, where the runs have several. */
  readonly notes: readonly string[];
}

/** A corpus of prodrop's own may simply not have been run. Any other name must be among the runs. */
export function checkCorpusNames(names: readonly string[], runs: readonly Run[]): void {
  const present = uniq(poolRuns(runs).map(({ record }) => record.corpus.name));
  const known = [...present, ...CATALOG.map(({ name }) => name), ...SAMPLE_NAMES];
  const unknown = names.find(
    (name) => !known.includes(name) && !name.split("+").every((part) => known.includes(part)),
  );
  if (unknown !== undefined && present.length > 0) {
    throw unknownName("corpus among these runs", unknown, present);
  }
}

export function studyOf(runs: readonly Run[], name?: string): Study {
  const all = poolRuns(runs);
  const corpora = uniq(all.map(({ record }) => record.corpus.name));
  if (name === undefined && corpora.length !== 1) {
    throw new InputError(`these runs are on ${corpora.length} corpora: name one with { corpus }`);
  }
  const corpus = name ?? corpora[0]!;
  const here = all.filter(({ record }) => record.corpus.name === corpus);
  // Scores on another version of the corpus cannot be paired with these.
  const own = onCurrentData(here).filter((pool) => inPaperSetting(pool) && !isTransfer(pool));
  const families = familiesOf(withMainEncoder(own.filter(isPaperSystem)));
  const [sweep = []] = families.sort((a, b) => b.length - a.length);
  const split = own.length > 0 ? chooseSplit(sweep.length > 0 ? sweep : own) : "test";
  const pools = own.filter((pool) => hasSplit(pool, split));
  return { corpus, split, pools, sweep, notes: versionNotes(here) };
}

export function atLayers({ sweep }: Study, layers: string | null): Pool | undefined {
  return sweep.find(({ record }) => record.config.layers === layers);
}

/** BERT's two modes are smaller by default than in the paper, which follows Peters et al. (2019). */
export const FULL_SIZES: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  "bert-features": { units: 300 },
  "bert-finetuned": { blocks: 12 },
};

/** The share of its published size at which a system ran, and 1 for any but BERT's two modes. */
export function shareOfFullSize({ record: { config } }: Pool): number {
  const sizes = Object.entries(FULL_SIZES[config.system] ?? {});
  return Math.min(1, ...sizes.map(([name, full]) => (Number(config.options[name]) || 0) / full));
}

/**
 * A system as near to its published size as it was run, and then to its defaults; of several layers
 * or variants, the best on dev.
 */
export function systemIn({ pools }: Study, system: string): Pool | undefined {
  const all = withMainEncoder(pools.filter(({ record }) => record.config.system === system));
  const largest = Math.max(...all.map(shareOfFullSize));
  const own = withoutVariants(all.filter((pool) => shareOfFullSize(pool) === largest));
  return highestOn(own, "dev") ?? own[0];
}

/** The options in which `pool` differs from `base`, such as `marker=false`. */
export function changesFrom(base: Pool, pool: Pool): string {
  const [before, after] = [base.record.config.options, pool.record.config.options];
  return uniq([...Object.keys(before), ...Object.keys(after)])
    .filter((name) => sha256OfValue(before[name] ?? null) !== sha256OfValue(after[name] ?? null))
    .map((name) => (name in after ? optionText(pool.record, name) : `${name}=off`))
    .join(", ");
}

export function scoreCells(pool: Pool | undefined, split: string): Row {
  if (!pool) return { f1: NOT_RUN };
  const { precision, recall, f1, interval, ceiling } = resultOf(pool, split);
  const what = { layers: pool.record.config.layers, seeds: pool.runs.length, ...idCell(pool) };
  return { ...what, precision, recall, f1, f1Low: interval[0], f1High: interval[1], ceiling };
}

export const RUN_COLUMNS: readonly Column[] = [
  { key: "layers", label: "Layers" },
  { key: "seeds", label: "Runs" },
];

export function scopeOfStudy({ corpus, split, pools }: Study): string {
  const scope = `${corpus}, ${split}, setting ${PAPER_SETTING}`;
  return [scope, new Labels(pools).warning].filter(Boolean).join(". ");
}

/** A table of a study, whose title and data say where the scores come from. */
export function studyTable(
  study: Study,
  shown: readonly (Pool | undefined)[],
  table: Table,
): Table {
  const { corpus, split, pools } = study;
  const demonstration = pools.some(({ record }) => record.corpus.demonstration);
  const scope = { corpus, split, setting: PAPER_SETTING, demonstration };
  const scored = shown.filter((pool) => pool !== undefined);
  return {
    title: `${table.title}: ${scopeOfStudy(study)}`,
    notes: [
      intervalNote("Brackets", scored),
      ...[...(table.notes ?? []), ...new Labels(uniq(scored)).cautions, ...study.notes],
    ],
    columns: [
      ...Object.keys(scope).map((key) => ({ key, dataOnly: true })),
      ...[...table.columns, ...ID_COLUMNS],
    ],
    rows: table.rows.map((row) => ({ ...scope, ...row })),
  };
}

/** Stands in for a figure that has no records to show. */
export function notRunFigure(title: string, subtitle?: string): Figure {
  const layout = { xaxis: { visible: false }, yaxis: { visible: false } };
  return composeFigure({
    title,
    subtitle,
    warning: NOT_RUN,
    data: [],
    layout,
    plotHeight: 70,
    room: { below: 0 },
  });
}
