/** The paper's Table 5 and Figure 3: its network by layer. */
import { differenceColumn, differenceFrom, PAIRED_NOTE } from "../difference.js";
import type { Figure } from "../figure.js";
import { isRule } from "../kinds.js";
import { CEILING_NOTE, Labels } from "../labels.js";
import { distinct } from "../../support/collections.js";
import { markedSweepFigure } from "../layer-sweep.js";
import { bestOnDev, runsOf } from "../pools.js";
import { CEILING_COLUMN, F_COLUMN } from "../results-table.js";
import type { Table } from "../table.js";
import { notRunFigure } from "./not-run.js";
import {
  published,
  PUBLISHED_LANGUAGES,
  PUBLISHED_NOTE,
  publishedCells,
  publishedColumns,
  publishedLayers,
} from "./published.js";
import {
  atLayers,
  RUN_COLUMNS,
  scopeOfStudy,
  scoreCells,
  type Study,
  studyTable,
} from "./study.js";

/** The layer that the paper chose. */
export const PAPER_LAYER = "10";

export function layerChoiceTable(study: Study): Table {
  const { sweep, split } = study;
  const best = bestOnDev(sweep);
  const base = atLayers(study, PAPER_LAYER);
  const settings = [...published().table5.map(({ layers }) => layers), best?.record.config.layers];
  const rows = distinct(settings.filter((layers) => typeof layers === "string")).map((layers) => {
    const pool = atLayers(study, layers);
    return {
      ...{
        ...scoreCells(pool, split),
        layers,
        chosen: pool && pool === best ? "best on dev" : null,
      },
      ...(pool && base && pool !== base && differenceFrom(base, pool, split)),
      ...publishedCells(publishedLayers(layers)),
    };
  });
  const name = sweep[0] ? new Labels(sweep).family(sweep[0]) : "The paper's network";
  return studyTable(study, sweep, {
    title: `${name} by layer`,
    notes: [PAIRED_NOTE, CEILING_NOTE, PUBLISHED_NOTE],
    columns: [
      ...[...RUN_COLUMNS, F_COLUMN, differenceColumn(`Difference from layer ${PAPER_LAYER}`)],
      ...[CEILING_COLUMN, { key: "chosen", label: "Chosen" }, ...publishedColumns("percent")],
    ],
    rows,
  });
}

export function publishedSweepFigure(study: Study): Figure {
  const { sweep, pools, split } = study;
  if (sweep.length === 0)
    return notRunFigure("Zero pronoun resolution by BERT layer", scopeOfStudy(study));
  const marks = (["zh", "ar"] as const).map((language) => ({
    name: `published, ${PUBLISHED_LANGUAGES[language]}`,
    scores: published().table5.map((row) => ({ layers: row.layers, f1: row[language] })),
  }));
  const notes = [PUBLISHED_NOTE, "The paper prints no values for its other layers."];
  return markedSweepFigure(
    runsOf([...sweep, ...pools.filter(isRule)]),
    { split },
    { marks, notes },
  );
}
