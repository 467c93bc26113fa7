/** The paper's claims, each put to a paired test on one corpus. */
import { range } from "es-toolkit";
import { Labels, layerName } from "../results/labels.js";
import { highestOn, type Pool, runsOf } from "../results/pools.js";
import {
  type Difference,
  differenceColumn,
  differenceFrom,
  idCell,
  PAIRED_NOTE,
} from "../results/results-table.js";
import type { Table } from "../table.js";
import {
  PUBLISHED_NOTE,
  publishedCells,
  publishedColumns,
  type PublishedF,
  publishedLayers,
  publishedSystem,
} from "./published.js";
import { atLayers, NOT_RUN, shareOfFullSize, type Study, studyTable, systemIn } from "./study.js";
import { ablationsOf, PAPER_LAYER } from "./variants.js";

const DEPTH = 12;

/** A claim that `ahead` scores higher than `behind`. Either is undefined if it was not run. */
interface Test {
  readonly claim: string;
  readonly comparison: string;
  readonly ahead?: Pool;
  readonly behind?: Pool;
  readonly published?: readonly [ahead: PublishedF, behind: PublishedF];
}

function verdictOf({ differenceLow, differenceHigh }: Difference, behind: Pool): string {
  const verdict =
    differenceLow > 0 ? "supported" : differenceHigh < 0 ? "contradicted" : "inconclusive";
  return shareOfFullSize(behind) < 1
    ? `not tested at full size (${verdict} at this size)`
    : verdict;
}

function nameOf(pool: Pool | undefined, otherwise: string): string {
  if (!pool) return otherwise;
  const { system, layers } = pool.record.config;
  const details = [new Labels([pool]).variant(pool), layers && layerName(layers)].filter(Boolean);
  return `${system} (${details.join(", ")})`;
}

/** Layers 1 to 12, or none if any is missing: a claim about all layers needs them all. */
function singleLayers(study: Study): Pool[] {
  const pools = range(1, DEPTH + 1).flatMap((layer) => atLayers(study, String(layer)) ?? []);
  return pools.length === DEPTH ? pools : [];
}

/** The lower and the upper layers, each as one pool. Only seeds that all have, so all weigh alike. */
function halves(layers: readonly Pool[]): Pool[] {
  const hasSeed = (seed: number | null): boolean =>
    layers.every(({ runs }) => runs.some(({ record }) => record.config.seed === seed));
  return [layers.slice(0, DEPTH / 2), layers.slice(DEPTH / 2)].flatMap((half) => {
    const runs = runsOf(half).filter(({ record }) => hasSeed(record.config.seed));
    return runs[0] ? [{ record: runs[0].record, runs }] : [];
  });
}

function layerTests(study: Study): Test[] {
  const layers = singleLayers(study);
  const [lower, upper] = halves(layers);
  const chosen = atLayers(study, PAPER_LAYER);
  const rival = highestOn(
    layers.filter((pool) => pool !== chosen),
    "dev",
  );
  const best = highestOn(layers, "dev");
  const which = (pool?: Pool): string =>
    pool ? ` (${layerName(pool.record.config.layers!)})` : "";
  return [
    {
      claim: "Higher layers are better",
      comparison: "layers 7 to 12 against 1 to 6",
      ahead: upper,
      behind: lower,
    },
    {
      claim: `Layer ${PAPER_LAYER} is best`,
      comparison: `layer ${PAPER_LAYER} against the best other layer on dev${which(rival)}`,
      ...{ ahead: chosen, behind: rival },
    },
    ...["last4", "all"].map((mix): Test => ({
      claim: "Mixes do not help",
      comparison: `the best layer on dev${which(best)} against ${mix}`,
      ...{ ahead: best, behind: atLayers(study, mix) },
      published: [publishedLayers(PAPER_LAYER), publishedLayers(mix)],
    })),
  ];
}

function positionalTest(study: Study): Test {
  const { pool, base } = ablationsOf(study).find(({ name }) => name === "positional=false")!;
  const comparison = `${nameOf(base, "the network")}, with them against without`;
  return { claim: "Positional features help", comparison, ahead: base, behind: pool };
}

/** Both the paper's own settings and the small network stand for its model. */
function modeTests(study: Study): Test[] {
  return ["bert-features", "bert-finetuned"].flatMap((mode) =>
    ["paper", "paper-compact"].map((model): Test => {
      const [ahead, behind] = [systemIn(study, model), systemIn(study, mode)];
      return {
        claim: "The model beats both BERT modes",
        comparison: `${nameOf(ahead, model)} against ${nameOf(behind, mode)}`,
        ...{ ahead, behind, published: [publishedSystem("paper"), publishedSystem(mode)] },
      };
    }),
  );
}

function publishedGap([ahead, behind]: Test["published"] = [{}, {}]): PublishedF {
  const gap = (a?: number, b?: number): number | undefined =>
    a === undefined || b === undefined ? undefined : Number((a - b).toFixed(4));
  return { zh: gap(ahead.zh, behind.zh), ar: gap(ahead.ar, behind.ar) };
}

export function claimsTable(study: Study): Table {
  const modes = modeTests(study);
  const tests = [...layerTests(study), positionalTest(study), ...modes];
  const rows = tests.map(({ claim, comparison, ahead, behind, published }) => {
    const difference = ahead && behind && differenceFrom(behind, ahead, study.split);
    const verdict = difference ? verdictOf(difference, behind) : NOT_RUN;
    return {
      claim,
      comparison,
      ...difference,
      verdict,
      ...(difference && idCell(ahead)),
      ...publishedCells(publishedGap(published)),
    };
  });
  const swept = study.sweep[0]
    ? [`Layers are those of ${new Labels(study.sweep).family(study.sweep[0])}.`]
    : [];
  return studyTable(
    study,
    [...study.sweep, ...modes.flatMap(({ ahead, behind }) => [ahead, behind])],
    {
      title: "The claims of Aloraini and Poesio (2020)",
      notes: [
        "A claim is supported if the interval lies above 0, contradicted if it lies below, and else inconclusive.",
        PAIRED_NOTE,
        "Intervals are not corrected for the number of tests, and do not measure how much seeds vary.",
        ...swept,
        PUBLISHED_NOTE,
      ],
      columns: [
        { key: "claim", label: "Claim", section: true },
        { key: "comparison", label: "Comparison" },
        ...[differenceColumn("Difference in F"), { key: "verdict", label: "Verdict" }],
        ...publishedColumns("difference"),
      ],
      rows,
    },
  );
}
