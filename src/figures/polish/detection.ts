import type { DetectionRecord } from "../../experiments/polish/detection-record.js";
import { scoresOf } from "../../metrics/resolution.js";
import { distinct, groupBy } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { SCORE_COLUMNS } from "../results-table.js";
import type { Row, Table } from "../table.js";

const GOLD_NOTES: Record<DetectionRecord["gold"], string> = {
  "subjectless-clauses":
    "the gold zeros are the finite clauses with no subject in the gold tree. That is a proxy, " +
    "which also counts impersonal verbs and conjuncts that share a subject.",
  "marked-zeros":
    "the gold zeros are those that the corpus marks. Where it leaves some unmarked, as kpwr-pl " +
    "does, precision is a lower bound and recall only a sanity check.",
};

function rowsOf({ corpus, detector, results }: DetectionRecord): Row[] {
  return results.map((result) => ({
    ...{ corpus: corpus.name, half: result.half, clauses: result.clauses },
    ...{ detector: detector.name, zeros: result.key, ...scoresOf(result) },
    ...{ f1Low: result.interval[0], f1High: result.interval[1] },
  }));
}

/** How well each detector finds zero subjects. */
export function detectionTable(records: readonly DetectionRecord[]): Table {
  if (records.length === 0) throw new InputError("there are no detection records to show");
  const groups = groupBy(
    records.flatMap(rowsOf),
    (row) => `${row.corpus} ${row.half} ${row.clauses}`,
  );
  const notes = records.flatMap(({ corpus, gold, detector }) => [
    `On ${corpus.name} ${GOLD_NOTES[gold]}`,
    ...(detector.name === "entity"
      ? ["entity reads plain text; the others, the corpus's tags."]
      : []),
    ...(corpus.demonstration ? [`DEMONSTRATION: scores on ${corpus.name} mean little.`] : []),
  ]);
  return {
    title: "Zero subjects found without a parse",
    notes: ["Brackets are 95% bootstrap intervals over sentences.", ...distinct(notes)],
    columns: [
      { key: "corpus", label: "Corpus" },
      { key: "half", label: "Half" },
      { key: "clauses", label: "Clauses" },
      { key: "detector", label: "Detector" },
      { key: "zeros", label: "Gold zeros" },
      ...SCORE_COLUMNS,
    ],
    rows: [...groups.values()].flat(),
  };
}
