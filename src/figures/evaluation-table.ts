import type { Evaluation, Measures } from "../experiments/evaluate.js";
import { CEILING_NOTE } from "./labels.js";
import { CEILING_COLUMN, INTERVAL_NOTE, SCORE_COLUMNS } from "./results-table.js";
import { percent } from "./style.js";
import type { Row, Table } from "./table.js";

function rowOf(genre: string, { interval, ...measures }: Measures): Row {
  const { key, response, hits, precision, recall, f1, ceiling } = measures;
  const [f1Low, f1High] = interval;
  return { genre, key, response, hits, precision, recall, f1, f1Low, f1High, ceiling };
}

export function evaluationTable(evaluation: Evaluation): Table {
  const { system, corpus, split, setting, demonstration, genres, detection } = evaluation;
  const warning = demonstration ? ". A demonstration on the embedded sample, not a result" : "";
  const found =
    detection &&
    `Finding zeros, anaphoric or not: P ${percent(detection.precision)}, ` +
      `R ${percent(detection.recall)}, F ${percent(detection.f1)}.`;
  return {
    title: `${system} on ${corpus}, ${split}, ${setting}${warning}`,
    notes: [...(found ? [found] : []), INTERVAL_NOTE, CEILING_NOTE],
    columns: [
      { key: "genre", label: "Genre" },
      { key: "key", label: "Zeros" },
      { key: "response", label: "Answered" },
      { key: "hits", label: "Right" },
      ...SCORE_COLUMNS,
      CEILING_COLUMN,
    ],
    rows: [
      ...Object.entries(genres).map(([genre, measures]) => rowOf(genre, measures)),
      rowOf("overall", evaluation),
    ],
  };
}
