import type { Run } from "../../records/store.js";
import type { Figure } from "../figure.js";
import { distinct } from "../../support/collections.js";
import { markedSweepFigure } from "../layer-sweep.js";
import { notRunFigure } from "../paper/not-run.js";
import { familiesOf, type Pool, poolRuns, runsOf } from "../pools.js";
import { RULE_NOTE, targetOf, type TransferOptions, transferPools } from "./matrix.js";

/** The models that were tested elsewhere at several layers, and those corpora's best rules. */
export function transferSweeps(pools: readonly Pool[], options: TransferOptions = {}): Pool[] {
  const swept = familiesOf(transferPools(pools, options))
    .filter(({ length }) => length > 1)
    .flat();
  const corpora = distinct(swept.map(({ record }) => record.corpus.name));
  return [...swept, ...corpora.flatMap((corpus) => targetOf(pools, corpus).rule ?? [])];
}

export function transferSweepFigure(runs: readonly Run[], options: TransferOptions = {}): Figure {
  const pools = transferSweeps(poolRuns(runs), options);
  if (pools.length === 0) return notRunFigure("Transfer by BERT layer");
  return markedSweepFigure(runsOf(pools), {}, { marks: [], notes: [RULE_NOTE] });
}
