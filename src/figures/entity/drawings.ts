/** The `entity` model's figures and tables, among the files of `figures`. */
import type { Drawing } from "../drawings.js";
import { ablatedEntities, partsTable } from "./parts.js";
import { calibratedPools, reliabilityFigure } from "./reliability.js";
import { baselinesOf, evaluatedIn } from "./selection.js";
import { linkingTable, plainTextTable } from "./tables.js";

function withBaselines(...settings: string[]): Drawing["select"] {
  return (pools) => evaluatedIn(pools, settings).flatMap((it) => [it, ...baselinesOf(it, pools)]);
}

export const ENTITY_DRAWINGS: readonly Drawing[] = [
  {
    name: "entity",
    acrossCorpora: true,
    select: withBaselines("gold-azp", "gold-zeros"),
    draw: linkingTable,
  },
  { name: "plain-text", acrossCorpora: true, select: withBaselines("text"), draw: plainTextTable },
  { name: "reliability", acrossCorpora: true, select: calibratedPools, draw: reliabilityFigure },
  { name: "entity-parts", select: ablatedEntities, draw: partsTable },
];
