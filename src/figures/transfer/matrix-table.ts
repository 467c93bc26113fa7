import type { Run } from "../../records/store.js";
import { differenceColumn, differenceFrom, PAIRED_NOTE } from "../difference.js";
import { CEILING_NOTE, intervalNote, Labels } from "../labels.js";
import { NOT_RUN, scoreCells } from "../paper/study.js";
import { PAPER_SETTING, poolRuns, resultOf } from "../pools.js";
import { CEILING_COLUMN, F_COLUMN } from "../results-table.js";
import type { Table } from "../table.js";
import { RULE_NOTE, transferMatrix, type TransferOptions } from "./matrix.js";

/** One row for each training corpus and test corpus, with its paired difference from the best rule. */
export function transferTable(runs: readonly Run[], options: TransferOptions = {}): Table {
  const { sources, targets, pools } = transferMatrix(poolRuns(runs), options);
  const rows = targets.flatMap(({ corpus, split, rule }, column) =>
    sources.map(({ corpus: trainedOn, model, cells }) => {
      const pool = cells[column];
      return {
        ...{ corpus, split, setting: PAPER_SETTING, trainedOn, model, ...scoreCells(pool, split) },
        demonstration: pool?.record.corpus.demonstration,
        zeros: pool && resultOf(pool, split).zeros,
        rule: rule?.record.config.system ?? NOT_RUN,
        ruleF1: rule && resultOf(rule, split).f1,
        ...(pool && rule && differenceFrom(rule, pool, split)),
      };
    }),
  );
  const title = `Transfer between corpora: setting ${PAPER_SETTING}`;
  return {
    title: [title, new Labels(pools).demonstration].filter(Boolean).join(". "),
    notes:
      rows.length > 0
        ? [intervalNote("Brackets", pools), RULE_NOTE, PAIRED_NOTE, CEILING_NOTE]
        : [`Transfer was ${NOT_RUN}.`],
    columns: [
      { key: "corpus", label: "Tested on" },
      { key: "split", label: "Split" },
      ...["setting", "demonstration"].map((key) => ({ key, dataOnly: true })),
      { key: "zeros", label: "Zeros" },
      { key: "trainedOn", label: "Trained on" },
      { key: "model", label: "Model" },
      { key: "seeds", label: "Runs" },
      F_COLUMN,
      { key: "rule", label: "Best rule" },
      { key: "ruleF1", label: "Its F", format: "percent" },
      differenceColumn("Difference from the rule"),
      CEILING_COLUMN,
    ],
    rows,
  };
}
