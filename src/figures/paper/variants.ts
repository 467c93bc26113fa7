/** The paper's network with one thing changed: an option, or the encoder. */
import { isSingleLayer } from "../../encoder/layers.js";
import { preferring } from "../../support/collections.js";
import { differenceColumn, differenceFrom, PAIRED_NOTE } from "../difference.js";
import { CEILING_NOTE, Labels } from "../labels.js";
import { familiesOf, highestOn, type Pool, withBestLayers } from "../pools.js";
import { CEILING_COLUMN, F_COLUMN } from "../results-table.js";
import type { Table } from "../table.js";
import { atLayers, changesFrom, RUN_COLUMNS, scoreCells, type Study, studyTable } from "./study.js";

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
