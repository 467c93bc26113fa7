/** Cross-validated runs as the rows of the Polish paper's tables. */
import {
  type CrossValidationDetails,
  crossValidationDetails,
} from "../../experiments/polish/details.js";
import { POLISH_SETTINGS, type PolishSetting } from "../../experiments/polish/settings.js";
import type { Run } from "../../records/store.js";
import { InputError } from "../../support/errors.js";
import { Labels } from "../labels.js";
import { distinct } from "../../support/collections.js";
import type { Pool } from "../pools.js";
import { narrow, selectAll } from "../selection.js";
import type { Column, Row } from "../table.js";

export interface PolishRow {
  readonly pool: Pool;
  readonly setting: PolishSetting;
  /** One for each seed. */
  readonly details: readonly CrossValidationDetails[];
  /** The values of `ROW_COLUMNS`. */
  readonly cells: Row;
}

/** Our systems in the tables' order, with the paper's name for each. */
const PAPER_NAMES = new Map([
  ["no-zero-links", "Baseline"],
  ["naive-zero", "Ikar"],
  ["bartek-style", "Bartek"],
  ["first-name", undefined],
  ["crete", "Crete"],
]);

export const ROW_COLUMNS: readonly Column[] = [
  { key: "corpus", dataOnly: true },
  { key: "setting", label: "Setting" },
  { key: "system", label: "System" },
];

export function isCrossValidated({ record }: Pool): boolean {
  return crossValidationDetails(record) !== undefined;
}

/** The paper's row for the same system and setting, if it has one. */
export function counterpart<T extends { zeros: string; clusters: string; system: string }>(
  table: readonly T[],
  { setting, pool }: PolishRow,
): T | undefined {
  const name = PAPER_NAMES.get(pool.record.config.system);
  return table.find(
    ({ zeros, clusters, system }) =>
      system === name && zeros === setting.zeros && clusters === setting.clusters,
  );
}

export const EASIER_COPY =
  "This copy of KPWr is easier than the paper's corpus: its clusters hold only names and zeros, " +
  "and most zeros refer to the document's first name.";
const LOWER_BOUND =
  "Zeros that the corpus does not mark count as errors, so precision with Minos's zeros is a " +
  "lower bound.";
const STAND_INS = "naive-zero, ikar-style and bartek-style are our stand-ins for Ikar and Bartek.";

function caveats(corpus: string, rows: readonly PolishRow[]): string[] {
  const detected = rows.some(({ setting }) => setting.zeros === "minos");
  return [
    ...(corpus === "kpwr-pl" ? [EASIER_COPY] : []),
    ...(detected ? [LOWER_BOUND] : []),
    STAND_INS,
  ];
}

export function polishRows(runs: readonly Run[]): {
  rows: PolishRow[];
  scope: string;
  notes: string[];
} {
  const { pools, leftOut } = narrow(selectAll(runs), isCrossValidated, "without cross-validation");
  const labels = new Labels(pools);
  const [corpus = "", other] = labels.corpora;
  if (other) throw new InputError(`give the runs of one corpus, not of ${corpus} and ${other}`);
  const order = distinct([
    ...PAPER_NAMES.keys(),
    ...pools.map(({ record }) => record.config.system),
  ]);
  const place = ({ record }: Pool): number => order.indexOf(record.config.system);
  const rows = POLISH_SETTINGS.flatMap((setting) =>
    pools
      .filter(({ record }) => record.config.setting === setting.name)
      .sort((a, b) => place(a) - place(b))
      .map((pool) => ({
        pool,
        setting,
        details: pool.runs.map(({ record }) => crossValidationDetails(record)!),
        cells: { corpus, setting: setting.name, system: labels.system(pool) },
      })),
  );
  const scope = [`${corpus}, cross-validated`, labels.demonstration].filter(Boolean).join(". ");
  return { rows, scope, notes: [...caveats(corpus, rows), ...leftOut] };
}
