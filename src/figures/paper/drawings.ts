/** The first paper's comparison and the transfer between corpora, among the files of `figures`. */
import type { Drawing } from "../drawings.js";
import { isPaperSystem, isRule, withMainEncoder } from "../kinds.js";
import { layerSweepFigure } from "../layer-sweep.js";
import { familiesOf, hasSeveralSeeds, type Pool, runsOf, withBestLayers } from "../pools.js";
import { transferMatrix } from "../transfer/matrix.js";
import { transferSweeps } from "../transfer/sweep.js";
import { paperFigure, paperTable } from "./by-name.js";
import { PUBLISHED_NAMES } from "./published.js";
import { type Study, studyOf } from "./study.js";
import { ablationsOf, encodersOf, singleLayersOf, type Variant } from "./variants.js";

/** The pools of a study that pass `wanted`, where the paper's network was run and `test` holds. */
function ofStudy(
  test: (study: Study) => boolean,
  wanted: (pool: Pool) => boolean,
): Drawing["select"] {
  return (pools) => {
    const study = studyOf(runsOf(pools));
    return study.sweep.length > 0 && test(study) ? study.pools.filter(wanted) : [];
  };
}

const anyRun = (variants: readonly Variant[]): boolean => variants.some(({ pool }) => pool);
const isSwept = ({ sweep }: Study): boolean => sweep.length > 1;
const isCompared = (pool: Pool): boolean =>
  isPaperSystem(pool) || isRule(pool) || Object.hasOwn(PUBLISHED_NAMES, pool.record.config.system);

const atBestLayer: Drawing["readsScores"] = (pool, selected) =>
  withBestLayers(familiesOf(selected).flatMap(singleLayersOf)).includes(pool);
const onMainEncoder =
  (select: Drawing["select"]): Drawing["select"] =>
  (pools) =>
    withMainEncoder(select(pools));
const ablated = onMainEncoder(ofStudy((study) => anyRun(ablationsOf(study)), isPaperSystem));
const reencoded = ofStudy((study) => anyRun(encodersOf(study)), isPaperSystem);

/** Each encoder's sweep, where there are several. */
function encoderSweeps(pools: readonly Pool[]): Pool[] {
  const study = studyOf(runsOf(pools));
  const shown = encodersOf(study).map(({ pool }) => pool);
  const others = familiesOf(study.pools).filter(
    (family) => family.length > 1 && family.some((pool) => shown.includes(pool)),
  );
  return others.length > 0 ? [...study.sweep, ...others.flat(), ...study.pools.filter(isRule)] : [];
}

const transferred: Drawing["select"] = (pools) => transferMatrix(pools).pools;

function tableAndFigure(
  name: Parameters<typeof paperTable>[0] & Parameters<typeof paperFigure>[0],
  shared: Omit<Drawing, "name" | "draw">,
): Drawing[] {
  return [
    { ...shared, name, draw: (runs) => paperTable(name, runs) },
    { ...shared, name, draw: (runs) => paperFigure(name, runs) },
  ];
}

export const PAPER_DRAWINGS: readonly Drawing[] = [
  {
    name: "systems",
    select: ofStudy(isSwept, isCompared),
    readsScores: hasSeveralSeeds,
    draw: (runs) => paperTable("systems", runs),
  },
  {
    name: "claims",
    select: onMainEncoder(ofStudy(isSwept, isCompared)),
    draw: (runs) => paperTable("claims", runs),
  },
  ...tableAndFigure("ablations", { select: ablated }),
  ...tableAndFigure("encoders", { select: reencoded, readsScores: atBestLayer }),
  {
    name: "encoder-sweep",
    select: encoderSweeps,
    readsScores: hasSeveralSeeds,
    draw: layerSweepFigure,
  },
  ...tableAndFigure("transfer", { acrossCorpora: true, select: transferred }),
  {
    ...{ name: "transfer-layers", acrossCorpora: true, readsScores: hasSeveralSeeds },
    select: transferSweeps,
    draw: (runs) => paperFigure("transfer-layers", runs),
  },
];
