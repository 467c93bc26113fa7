import type { Run } from "../../records/store.js";
import { CANVAS_WIDTH, Diagram, FILLS } from "../diagram.js";
import { differenceFrom } from "../difference.js";
import type { Figure } from "../figure.js";
import { CEILING_NOTE, countOf, intervalNote, Labels } from "../labels.js";
import { notRunFigure } from "../paper/not-run.js";
import { NOT_RUN } from "../paper/study.js";
import { PAPER_SETTING, type Pool, poolRuns, resultOf } from "../pools.js";
import { percent, SMALL_SIZE } from "../style.js";
import { formatNumber } from "../table.js";
import { wrap } from "../typography.js";
import { RULE_NOTE, type Target, transferMatrix, type TransferOptions } from "./matrix.js";

const TITLE = "Transfer between corpora";
const [LABEL_WIDTH, ROW_HEIGHT] = [170, 58];

interface Cell {
  readonly lines: readonly string[];
  readonly fill?: string;
}

const EMPTY: Cell = { lines: [NOT_RUN], fill: FILLS.none };

function scoreLines(pool: Pool, split: string): string[] {
  const { f1, interval } = resultOf(pool, split);
  return [percent(f1), `[${interval.map(percent).join(", ")}]`];
}

function modelCell(pool: Pool | undefined, { split, rule }: Target): Cell {
  if (!pool) return EMPTY;
  if (!rule) return { lines: scoreLines(pool, split), fill: FILLS.plain };
  const { difference, differenceLow, differenceHigh } = differenceFrom(rule, pool, split);
  const [sign, fill] =
    differenceLow > 0
      ? [" ▲", FILLS.blue]
      : differenceHigh < 0
        ? [" ▼", FILLS.orange]
        : ["", FILLS.plain];
  return {
    lines: [...scoreLines(pool, split), formatNumber(difference, "difference") + sign],
    fill,
  };
}

/** F by training corpus and test corpus, above each test corpus's best rule. */
export function transferFigure(runs: readonly Run[], options: TransferOptions = {}): Figure {
  const { sources, targets, pools } = transferMatrix(poolRuns(runs), options);
  if (sources.length === 0 || targets.length === 0) return notRunFigure(TITLE);
  const width = (CANVAS_WIDTH - LABEL_WIDTH) / targets.length;
  const diagram = new Diagram();
  let y = 0;
  const row = (label: readonly string[], cells: readonly Cell[], height = ROW_HEIGHT): void => {
    const lines = label.flatMap((text) => wrap(text, SMALL_SIZE, LABEL_WIDTH - 8));
    const box = { y, height: Math.max(height, 15 * lines.length + 6), size: SMALL_SIZE + 1 };
    diagram.box({ ...box, x: 0, width: LABEL_WIDTH, lines, size: SMALL_SIZE });
    cells.forEach((cell, at) =>
      diagram.box({ ...box, ...cell, x: LABEL_WIDTH + at * width, width }),
    );
    y += box.height;
  };
  const results = targets.map(({ split }, at) => {
    const pool = sources.map(({ cells }) => cells[at]).find(Boolean);
    return pool && resultOf(pool, split);
  });
  const headings = targets.map(({ corpus, split }, at) => ({
    lines: [corpus, results[at] ? `${split}, ${countOf(results[at].zeros, "zero")}` : ""],
  }));
  row(["tested on"], headings, 40);
  for (const { corpus, model, cells } of sources) {
    row(
      [`trained on ${corpus}`, model].filter(Boolean),
      cells.map((pool, at) => modelCell(pool, targets[at]!)),
    );
  }
  y += 8;
  const rules = targets.map(({ split, rule }) =>
    rule
      ? { lines: [...scoreLines(rule, split), rule.record.config.system], fill: FILLS.none }
      : EMPTY,
  );
  row(["best rule"], rules);
  row(
    ["candidate ceiling"],
    results.map((result) => ({ lines: [result ? percent(result.ceiling) : ""] })),
    26,
  );
  return diagram.figure({
    title: TITLE,
    subtitle: `F (%), setting ${PAPER_SETTING}`,
    warning: new Labels(pools).demonstration,
    notes: [
      intervalNote("Brackets", pools),
      "Under each score is its difference from the best rule: ▲ (blue) where the paired interval lies above 0, ▼ (orange) where it lies below.",
      RULE_NOTE,
      CEILING_NOTE,
    ],
  });
}
