/** The first paper's network with one thing changed: the layer, an option, or the encoder. */
import { uniq } from "es-toolkit";
import { isSingleLayer } from "../../neural/encoder/encoder.js";
import { preferring } from "../../support/collections.js";
import { type Figure } from "../figure.js";
import { CEILING_NOTE, Labels, layerName } from "../results/labels.js";
import { markedSweepFigure } from "../results/layers.js";
import {
  bestOnDev,
  familiesOf,
  highestOn,
  isRule,
  type Pool,
  runsOf,
  withBestLayers,
} from "../results/pools.js";
import {
  CEILING_COLUMN,
  differenceColumn,
  differenceFrom,
  F_COLUMN,
  PAIRED_NOTE,
} from "../results/results-table.js";
import {
  axis,
  colourOf,
  composeFigure,
  GREY,
  markerOf,
  points,
  rowAxis,
  whiskers,
} from "../style.js";
import { formatNumber, type Table } from "../table.js";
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
  changesFrom,
  NOT_RUN,
  notRunFigure,
  RUN_COLUMNS,
  scopeOfStudy,
  scoreCells,
  type Study,
  studyTable,
} from "./study.js";

// The paper's Table 5 and Figure 3: its network by layer.

/** The layer that the paper chose. */
export const PAPER_LAYER = "10";

export function layerChoiceTable(study: Study): Table {
  const { sweep, split } = study;
  const best = bestOnDev(sweep);
  const base = atLayers(study, PAPER_LAYER);
  const settings = [...published().table5.map(({ layers }) => layers), best?.record.config.layers];
  const rows = uniq(settings.filter((layers) => typeof layers === "string")).map((layers) => {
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

/** With `others`, a line for each corpus, which leaves no room for the rules. */
export function publishedSweepFigure(study: Study, ...others: readonly Study[]): Figure {
  const { sweep, pools, split } = study;
  const beside = others.length > 0 ? others.flatMap((other) => other.sweep) : pools.filter(isRule);
  if (sweep.length === 0)
    return notRunFigure("Zero pronoun resolution by BERT layer", scopeOfStudy(study));
  const marks = (["zh", "ar"] as const).map((language) => ({
    name: `published, ${PUBLISHED_LANGUAGES[language]}`,
    scores: published().table5.map((row) => ({ layers: row.layers, f1: row[language] })),
  }));
  const notes = [
    PUBLISHED_NOTE,
    "The paper prints no values for its other layers.",
    ...study.notes,
  ];
  return markedSweepFigure(
    runsOf([...sweep, ...beside]),
    { split, select: "all" },
    { marks, notes },
  );
}

// The paper's network with one thing changed: an option, or the encoder.

const ABLATIONS: Readonly<Record<string, string>> = {
  "positional=false": "without the two positional features",
  "marker=false": "without the gap marker",
  "loss=pair": "with the released code's per-pair loss",
  "segments=2": "with the two segments of footnote 3",
};

const ENCODERS: Readonly<Record<string, string>> = {
  "FacebookAI/xlm-roberta-base": "multilingual",
  "Xenova/all-MiniLM-L6-v2": "an English-only control",
};

/** `pool` is undefined for a variant that was not run. */
export interface Variant {
  readonly name: string;
  readonly meaning?: string;
  readonly pool?: Pool;
  /** What it is measured against. */
  readonly base?: Pool;
}

/** The expected variants in their order, and then any others. */
function withExpected(
  expected: Readonly<Record<string, string>>,
  found: readonly Variant[],
): Variant[] {
  const listed = Object.entries(expected).flatMap(([name, meaning]) => {
    const own = found.filter((variant) => variant.name === name);
    return own.length > 0 ? own.map((variant) => ({ ...variant, meaning })) : [{ name, meaning }];
  });
  return [...listed, ...found.filter(({ name }) => !Object.hasOwn(expected, name))];
}

/** The other runs of the sweep's system, with its encoder or with another. */
function relatives({ pools, sweep }: Study, sameEncoder: boolean): Pool[] {
  const { config, encoder } = sweep[0]?.record ?? {};
  return pools.filter(
    (pool) =>
      !sweep.includes(pool) &&
      pool.record.config.system === config?.system &&
      pool.record.config.systemVersion === config.systemVersion &&
      (pool.record.encoder?.checksum === encoder?.checksum) === sameEncoder,
  );
}

export function ablationsOf(study: Study): Variant[] {
  const found = withBestLayers(relatives(study, true)).map((pool) => ({
    name: changesFrom(study.sweep[0]!, pool),
    pool,
    base: atLayers(study, pool.record.config.layers),
  }));
  return withExpected(ABLATIONS, found);
}

/** Encoders are compared at one layer each, since an ONNX export has no mix to offer. */
export function singleLayersOf(family: readonly Pool[]): readonly Pool[] {
  return preferring(family, ({ record }) => isSingleLayer(record.config.layers));
}

export function encodersOf(study: Study): Variant[] {
  const base = highestOn(singleLayersOf(study.sweep), "dev");
  const found = familiesOf(relatives(study, false))
    .map(singleLayersOf)
    .map((family) => {
      const pool = highestOn(family, "dev") ?? family[0]!;
      return { name: pool.record.encoder!.name, pool, base, tried: family.length };
    });
  return withExpected(ENCODERS, found).map((variant: Variant & { tried?: number }) => {
    const { name, meaning, pool, tried = 0 } = variant;
    const chosen = tried > 1 ? `best on dev of ${tried} layers` : "one layer tried";
    const details = pool ? [changesFrom(study.sweep[0]!, pool), chosen] : [];
    return { name, pool, base, meaning: [meaning, ...details].filter(Boolean).join("; ") };
  });
}

/** The sweeps of the other encoders. */
export function otherEncoderSweeps(study: Study): Pool[] {
  const shown = encodersOf(study).map(({ pool }) => pool);
  return familiesOf(study.pools)
    .filter((family) => family.length > 1 && family.some((pool) => shown.includes(pool)))
    .flat();
}

export function encoderSweepFigure(study: Study): Figure {
  const { sweep, pools, split, notes } = study;
  const runs = runsOf([...sweep, ...otherEncoderSweeps(study), ...pools.filter(isRule)]);
  return markedSweepFigure(runs, { split, select: "all" }, { marks: [], notes });
}

function variantTable(
  study: Study,
  variants: readonly Variant[],
  { title, label, baseName, note }: Record<"title" | "label" | "baseName" | "note", string>,
): Table {
  const { split, sweep } = study;
  const bases = sweep.filter((pool) => variants.some(({ base }) => base === pool));
  const rows = [
    ...bases.map((pool) => ({ variant: baseName, ...scoreCells(pool, split) })),
    ...variants.map(({ name, meaning, pool, base }) => ({
      ...{ variant: name, meaning, ...scoreCells(pool, split) },
      ...(pool && base && differenceFrom(base, pool, split)),
    })),
  ];
  const system = sweep[0] ? new Labels(sweep).family(sweep[0]) : "the paper's network";
  return studyTable(study, [...bases, ...variants.map(({ pool }) => pool)], {
    title: `${title} of ${system}`,
    notes: [note, PAIRED_NOTE, CEILING_NOTE],
    columns: [
      { key: "variant", label },
      { key: "meaning", label: "Meaning" },
      ...[...RUN_COLUMNS, F_COLUMN, differenceColumn("Difference"), CEILING_COLUMN],
    ],
    rows,
  });
}

export function ablationTable(study: Study): Table {
  const note = "Each change is measured against the unchanged network at the same layer.";
  return variantTable(study, ablationsOf(study), {
    title: "Ablations",
    label: "Change",
    baseName: "none",
    note,
  });
}

export function encoderTable(study: Study): Table {
  const baseName = study.sweep[0]?.record.encoder?.name ?? "";
  const note = `Each is measured against ${baseName || "the default encoder"} at its best single layer on dev.`;
  return variantTable(study, encodersOf(study), {
    title: "Encoders",
    label: "Encoder",
    baseName,
    note,
  });
}

/** The differences in a table of ablations or encoders, each with its paired interval. */
export function variantFigure({ title = "", notes = [], rows: all }: Table): Figure {
  const rows = all.filter(({ difference, f1 }) => difference !== undefined || f1 === NOT_RUN);
  const measured = rows.flatMap(({ difference, differenceLow, differenceHigh }, y) => {
    const interval = [Number(differenceLow), Number(differenceHigh)] as const;
    return typeof difference === "number" ? [{ f1: difference, interval, y }] : [];
  });
  const ends = [0, ...measured.flatMap(({ interval }) => interval.map(points))];
  const names = rows.map(({ variant, meaning, layers }) => [
    `${variant}${layers ? `, ${layerName(String(layers))}` : ""}`,
    ...(meaning ? [String(meaning)] : []),
  ]);
  const values = rows.map(({ difference, f1 }, y) => ({
    ...{ xref: "paper", x: 1, y, xanchor: "left", xshift: 8, showarrow: false },
    align: "right",
    text:
      typeof difference === "number"
        ? `${formatNumber(difference, "difference")}<br>F ${formatNumber(Number(f1), "percent")}`
        : NOT_RUN,
  }));
  const [subject, ...scope] = title.split(": ");
  const dots = {
    ...{ type: "scatter", mode: "markers", marker: markerOf(0), hoverinfo: "x" },
    ...{ x: measured.map(({ f1 }) => points(f1)), y: measured.map(({ y }) => y) },
    error_x: whiskers(measured, colourOf(0)),
  };
  const zero = { type: "line", x0: 0, x1: 0, yref: "paper", y0: 0, y1: 1 };
  const range = [Math.min(...ends) - 1, Math.max(...ends) + 1];
  return composeFigure((width) => {
    const { yaxis, left, rowHeight } = rowAxis(names, 0.42 * width);
    return {
      title: subject,
      subtitle: scope.join(": "),
      notes: notes
        .filter((note) => note !== CEILING_NOTE)
        .map((note) => note.replace(/^Brackets/, "Whiskers")),
      data: [dots],
      layout: {
        xaxis: axis("Difference in F (points)", { range, tickangle: 0 }),
        yaxis,
        shapes: [{ ...zero, line: { color: GREY, width: 1 } }],
      },
      annotations: values,
      plotHeight: rows.length * Math.max(40, rowHeight + 6),
      room: { left, right: 56 },
    };
  });
}
