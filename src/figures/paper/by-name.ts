/** The first paper's tables and figures by name. What has no record reads "not run". */
import type { Run } from "../../records/store.js";
import { unknownName } from "../../support/errors.js";
import type { Figure } from "../figure.js";
import type { Table } from "../table.js";
import type { TransferOptions } from "../transfer/matrix.js";
import { transferFigure } from "../transfer/matrix-figure.js";
import { transferTable } from "../transfer/matrix-table.js";
import { transferSweepFigure } from "../transfer/sweep.js";
import { claimsTable } from "./claims.js";
import { layerChoiceTable, publishedSweepFigure } from "./layers.js";
import { type Study, studyOf } from "./study.js";
import {
  publishedGenresTable,
  publishedSystemsTable,
  systemGenresTable,
  systemsTable,
} from "./systems.js";
import { variantFigure } from "./variant-figure.js";
import { ablationTable, encoderTable } from "./variants.js";

export interface PaperViewOptions extends TransferOptions {
  /** The corpus to show. It is needed unless all the runs are on one. Transfer ignores it. */
  readonly corpus?: string;
}

type Maker<T> = (runs: readonly Run[], options: PaperViewOptions) => T;

const ofStudy =
  <T>(make: (study: Study) => T): Maker<T> =>
  (runs, { corpus }) =>
    make(studyOf(runs, corpus));

const TABLES = {
  systems: ofStudy(systemsTable),
  genres: ofStudy(systemGenresTable),
  layers: ofStudy(layerChoiceTable),
  ablations: ofStudy(ablationTable),
  encoders: ofStudy(encoderTable),
  claims: ofStudy(claimsTable),
  transfer: transferTable,
  "published-systems": publishedSystemsTable,
  "published-genres": publishedGenresTable,
} satisfies Record<string, Maker<Table>>;

const FIGURES = {
  layers: ofStudy(publishedSweepFigure),
  ablations: ofStudy((study) => variantFigure(ablationTable(study))),
  encoders: ofStudy((study) => variantFigure(encoderTable(study))),
  transfer: transferFigure,
  "transfer-layers": transferSweepFigure,
} satisfies Record<string, Maker<Figure>>;

function pick<T>(what: string, makers: Readonly<Record<string, Maker<T>>>, name: string): Maker<T> {
  if (!Object.hasOwn(makers, name)) throw unknownName(what, name, Object.keys(makers));
  return makers[name]!;
}

export function paperTable(
  name: keyof typeof TABLES,
  runs: readonly Run[] = [],
  options: PaperViewOptions = {},
): Table {
  return pick<Table>("table", TABLES, name)(runs, options);
}

export function paperFigure(
  name: keyof typeof FIGURES,
  runs: readonly Run[],
  options: PaperViewOptions = {},
): Figure {
  return pick<Figure>("figure", FIGURES, name)(runs, options);
}
