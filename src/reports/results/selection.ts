/** The one rule that chooses which runs a figure or a table shows, and counts the rest. */
import { sortBy, sumBy, uniq } from "es-toolkit";
import type { RunRecord } from "../../evaluation/record.js";
import type { Run } from "../../evaluation/store.js";
import { DEFAULT_ENCODER } from "../../neural/encoder/model-files.js";
import { groupBy, preferring } from "../../support/collections.js";
import { InputError, unknownName } from "../../support/errors.js";
import { countOf, type Labels, versionNotes } from "./labels.js";
import {
  chooseSplit,
  currentVersions,
  familiesOf,
  hasSplit,
  highestOn,
  inPaperSetting,
  isEntity,
  isPaperSystem,
  isRule,
  isTransfer,
  pooledF,
  type Pool,
  poolRuns,
  runsOf,
  withBestLayers,
} from "./pools.js";

export interface SelectOptions {
  /**
   * `main`, `all`, or a test that the runs to show pass. By default a few runs are all shown, and of
   * many the main ones.
   */
  readonly select?: "main" | "all" | ((record: RunRecord) => boolean);
  /** Only this setting. The main one is `gold-azp`, or else that with the most systems. */
  readonly setting?: string;
}

export interface SplitOptions extends SelectOptions {
  /** By default `test`, or else the split that the runs have. */
  readonly split?: string;
}

/** What is shown of the runs that were given. */
export interface Selection {
  readonly pools: readonly Pool[];
  /** Such as `3 runs on another encoder`. */
  readonly leftOut: readonly string[];
  /** All that were given. */
  readonly given: readonly Pool[];
}

export function selectAll(runs: readonly Run[]): Selection {
  const pools = poolRuns(runs);
  if (pools.length === 0) throw new InputError("there are no runs to show");
  return { pools, leftOut: [], given: pools };
}

/** Keeps the pools that pass `keep`. `others` completes "2 runs …", as in `without epochs`. */
export function narrow(
  selection: Selection,
  keep: (pool: Pool) => boolean,
  others: string,
): Selection {
  const { pools, leftOut } = selection;
  const dropped = runsOf(pools.filter((pool) => !keep(pool)));
  if (dropped.length === 0) return selection;
  const count = `${countOf(dropped.length, "run")} ${others}`;
  if (!pools.some(keep)) throw new InputError(`nothing to show: there is nothing but ${count}`);
  return { ...selection, pools: pools.filter(keep), leftOut: [...leftOut, count] };
}

export function onSplit(selection: Selection, wanted?: string): Selection & { split: string } {
  const split = chooseSplit(selection.pools, wanted);
  return { ...narrow(selection, (pool) => hasSplit(pool, split), `not scored on ${split}`), split };
}

export function leftOutNotes({ given, leftOut }: Selection): string[] {
  return [...versionNotes(given), ...(leftOut.length ? [`Not shown: ${leftOut.join("; ")}.`] : [])];
}

/** The notes of a figure or a table that names its runs by their short labels. */
export function selectionNotes(selection: Selection, labels: Labels): string[] {
  return [...labels.details(), ...labels.cautions, ...leftOutNotes(selection)];
}

type Filter = (pools: readonly Pool[]) => readonly Pool[];

/** What one step of the rule keeps, and the words for the runs that it leaves out. */
type Step = readonly [keep: Filter, others: string];

function apply(selection: Selection, steps: readonly Step[]): Selection {
  return steps.reduce((before, [keep, others]) => {
    const kept = new Set(keep(before.pools));
    return narrow(before, (pool) => kept.has(pool), others);
  }, selection);
}

export const onCurrentData: Filter = (pools) => {
  const current = currentVersions(pools);
  return pools.filter(({ record: { corpus } }) => current.get(corpus.name) === corpus.checksum);
};

const OLDER_DATA: Step = [onCurrentData, "on an older version of the corpus"];

/** All the runs on each corpus's current version. */
export function selectCurrent(runs: readonly Run[]): Selection {
  return apply(selectAll(runs), [OLDER_DATA]);
}

/** Lets the runs of each system compete among themselves. A saved `entity` model has no rival. */
function bySystem(keep: Filter): Filter {
  const systemOf = (pool: Pool): unknown => {
    const { corpus, config } = pool.record;
    const isSaved = isEntity(pool) && isTransfer(pool);
    return isSaved ? pool : JSON.stringify([corpus.name, config.setting, config.system]);
  };
  return (pools) => [...groupBy(pools, systemOf).values()].flatMap(keep);
}

const whole: Filter = (pools) =>
  preferring(pools, ({ record }) => !record.config.changed.includes("without"));

export const withMainEncoder: Filter = bySystem((own) =>
  preferring(own, ({ record }) => record.encoder?.name === DEFAULT_ENCODER),
);

const preferHere: Filter = (pools) => preferring(pools, (pool) => !isTransfer(pool));

const leastChanged: Filter = bySystem((own) => {
  const fewest = Math.min(...own.map(({ record }) => record.config.changed.length));
  return own.filter(({ record }) => record.config.changed.length === fewest);
});

const VARIANTS: readonly Step[] = [
  [whole, "without a part of the system"],
  [withMainEncoder, "on another encoder"],
  [bySystem(preferHere), "trained on another corpus"],
  [leastChanged, "with changed options"],
];

/** Each system as near to its defaults as it was run. */
export const withoutVariants: Filter = (pools) =>
  VARIANTS.reduce((kept, [keep]) => keep(kept), pools);

/** The largest group by `keyOf`, in systems. */
function commonest(pools: readonly Pool[], keyOf: (record: RunRecord) => string): readonly Pool[] {
  const groups = [...groupBy(pools, ({ record }) => keyOf(record)).values()];
  const systems = (own: Pool[]): number => uniq(own.map((it) => it.record.config.system)).length;
  return sortBy(groups, [(own) => -systems(own)])[0]!;
}

export const inMainSetting: Filter = (pools) =>
  commonest(preferring(pools, inPaperSetting), ({ config }) => config.setting);

/** Without a dev split a sweep has no best layer, and keeps those that lone runs can be compared at. */
const atLayersOfPeers: Filter = (pools) => {
  const families = familiesOf(pools);
  const lone = families.filter(({ length }) => length === 1).flat();
  const hasPeer = ({ record: { config } }: Pool): boolean =>
    lone.some(
      ({ record: { config: peer } }) =>
        peer.system === config.system && peer.layers === config.layers,
    );
  return families.flatMap((family) => preferring(family, hasPeer));
};

/** The pools of systems that were run at several layers. An `entity` model's choices are no sweep. */
export const swept: Filter = (pools) =>
  familiesOf(pools.filter((pool) => !isEntity(pool)))
    .filter(({ length }) => length > 1)
    .flat();

/** The sweeps, and to read them against, what uses no encoder and the paper's other networks. */
const aroundSweeps: Filter = (pools) => {
  const sweeps = swept(pools);
  if (sweeps.length === 0) return pools;
  const belongs = (pool: Pool): boolean => {
    const { corpus, config } = pool.record;
    const here = sweeps.filter(({ record }) => record.corpus.name === corpus.name);
    const isSwept = here.some(({ record }) => record.config.system === config.system);
    return here.length > 0 && (config.layers === null || (isPaperSystem(pool) && !isSwept));
  };
  return pools.filter((pool) => sweeps.includes(pool) || belongs(pool));
};

/** Each trained system without an encoder is a level line, and ten of those would hide the sweep. */
const withBestLevel: Filter = (pools) => {
  const level = pools.filter((pool) => pool.record.config.layers === null && !isRule(pool));
  const weaker = [...groupBy(level, ({ record }) => record.corpus.name).values()].flatMap((own) => {
    const best = highestOn(own, "dev");
    return own.filter((pool) => best && pool !== best);
  });
  return pools.filter((pool) => !weaker.includes(pool));
};

/** How a figure or a table lays runs out, and so how many it has room for. */
interface View {
  /** The pools that make each row or line. */
  readonly units: (pools: readonly Pool[]) => Pool[][];
  /** So many are all shown. */
  readonly few: number;
  readonly most: number;
  readonly steps: readonly Step[];
}

const eachPool: View["units"] = (pools) => pools.map((pool) => [pool]);
const AT_ONE_LAYER: readonly Step[] = [
  [withBestLayers, "at layers other than the best on dev"],
  [atLayersOfPeers, "at a sweep's other layers"],
];

/** A legend holds eight entries, one of which explains a mark. */
export const MOST_SERIES = 7;

const VIEWS = {
  rows: { units: eachPool, few: 12, most: 24, steps: [...VARIANTS, ...AT_ONE_LAYER] },
  training: {
    ...{ units: eachPool, few: MOST_SERIES, most: MOST_SERIES },
    // Such a record repeats the epochs that its model had on another corpus.
    steps: [[preferHere, "trained on another corpus"], ...VARIANTS, ...AT_ONE_LAYER],
  },
  sweeps: {
    units: (pools) => familiesOf(pools.filter(({ record }) => record.config.layers !== null)),
    ...{ few: MOST_SERIES, most: MOST_SERIES },
    steps: [
      [aroundSweeps, "outside a sweep"],
      ...VARIANTS,
      [withBestLevel, "without an encoder and weaker on dev"],
    ],
  },
} satisfies Record<string, View>;

/** Makes what is still too much fit: first one corpus, and then the best on dev. Test has no say. */
function fitting({ units, most }: View): Step[] {
  const oneCorpus: Filter = (pools) =>
    units(pools).length > most ? commonest(pools, ({ corpus }) => corpus.name) : pools;
  const onDev = (pool: Pool): number => (hasSplit(pool, "dev") ? pooledF(pool, "dev") : 0);
  const best: Filter = (pools) => {
    const ranked = sortBy(units(pools), [
      ({ length }) => -length,
      (unit) => -sumBy(unit, onDev) / unit.length,
    ]);
    const surplus = ranked.slice(most).flat();
    return pools.filter((pool) => !surplus.includes(pool));
  };
  return [
    [oneCorpus, "on other corpora"],
    [best, "for lack of room"],
  ];
}

/** Whether there are so few that they must have been passed on purpose. */
function areFew(pools: readonly Pool[], { units, few }: View): boolean {
  const apart = pools.length - units(pools).flat().length;
  return units(pools).length <= few && apart <= few;
}

/** Applies the rule. `inSetting` chooses the main setting, for a view that has its own idea of it. */
export function choose(
  given: Selection,
  kind: keyof typeof VIEWS,
  { select, setting }: SelectOptions,
  inSetting: Filter = inMainSetting,
): Selection {
  const view: View = VIEWS[kind];
  const settings = uniq(given.pools.map(({ record }) => record.config.setting));
  if (setting !== undefined && !settings.includes(setting)) {
    throw unknownName("setting of these runs", setting, settings);
  }
  const selection = narrow(
    given,
    ({ record }) => record.config.setting === (setting ?? record.config.setting),
    "in other settings",
  );
  if (typeof select === "function") {
    const seeds = runsOf(selection.pools).map((run) => ({ record: run.record, runs: [run] }));
    const kept = narrow({ ...selection, pools: seeds }, (it) => select(it.record), "not selected");
    return { ...kept, pools: poolRuns(runsOf(kept.pools)) };
  }
  if (select !== undefined && select !== "main" && select !== "all") {
    throw unknownName("select", String(select), ["main", "all"]);
  }
  if (select === "all" || (select === undefined && areFew(selection.pools, view))) return selection;
  const inOneSetting: Step = [inSetting, "in other settings"];
  return apply(selection, [OLDER_DATA, inOneSetting, ...view.steps, ...fitting(view)]);
}

/** The main runs among many, as figures choose them: each system once, with all its seeds. */
export function mainRuns(runs: readonly Run[], { setting }: { setting?: string } = {}): Run[] {
  return runsOf(choose(selectAll(runs), "rows", { select: "main", setting }).pools);
}
