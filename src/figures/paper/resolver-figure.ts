import type { Document } from "../../document/model.js";
import { spanText, tokenText } from "../../document/text.js";
import type { Prediction } from "../../records/predictions.js";
import type { Run } from "../../records/store.js";
import { wordDistance } from "../../resolvers/paper/inputs.js";
import { InputError } from "../../support/errors.js";
import { softmax } from "../../support/softmax.js";
import { type Box, CANVAS_WIDTH, Diagram, FILLS } from "../diagram.js";
import type { Figure } from "../figure.js";
import { isPaperSystem } from "../kinds.js";
import { countOf, Labels, layerName } from "../labels.js";
import { poolRuns } from "../pools.js";
import { TEXT_SIZE } from "../style.js";
import { wrap } from "../typography.js";

const MOST_CANDIDATES = 3;
const [GAP, ARROW] = [12, 24];

/** The first of the run's zeros in these documents that has the fewest candidates, but a choice. */
function smallestChoice(
  { record, predictions }: Run,
  documents: readonly Document[],
): [Prediction, Document] {
  const byId = new Map(documents.map((document) => [document.id, document]));
  const [zero] = predictions
    .filter(({ document, candidates }) => byId.has(document) && candidates.length > 1)
    .sort((a, b) => a.candidates.length - b.candidates.length);
  if (zero && zero.candidates.length <= MOST_CANDIDATES) return [zero, byId.get(zero.document)!];
  throw new InputError(
    `${record.id} scored no zero with 2 to ${MOST_CANDIDATES} candidates in these documents`,
  );
}

function windowText(document: Document, { sentence, position, candidates }: Prediction): string {
  const sentences = document.sentences
    .slice(candidates[0]!.sentence, sentence + 1)
    .map(({ tokens }) => tokens.map(tokenText));
  sentences.at(-1)!.splice(position, 0, "*");
  return sentences.map((words) => words.join(" ")).join(" [SEP] ");
}

/**
 * Figure 2 of Aloraini and Poesio (2020): one zero on its way through the network, with the scores
 * that a run of `paper`, `paper-tuned` or `paper-compact` recorded for it.
 */
export function resolverFigure(run: Run, documents: readonly Document[]): Figure {
  const pools = poolRuns([run]);
  const { config, corpus } = run.record;
  if (!isPaperSystem(pools[0]!))
    throw new InputError(`${config.system} is not the first paper's network`);
  const [prediction, document] = smallestChoice(run, documents);
  const { sentence, position, candidates, chosen } = prediction;
  const zero = document.zeros[prediction.zero!]!;
  const words = ["[SEP]", ...document.sentences[sentence]!.tokens.map(tokenText), "[SEP]"];
  if (sentence === 0) words[0] = "[CLS]";

  const diagram = new Diagram();
  const step = (CANVAS_WIDTH + GAP) / (candidates.length + 1);
  let y = 0;
  // A row is one box across the canvas, or one for each column that has lines.
  const row = (
    cells: readonly (readonly string[] | undefined)[],
    fills: readonly string[],
  ): (Box | undefined)[] => {
    const width = cells.length === 1 ? CANVAS_WIDTH : step - GAP;
    const texts = cells.map((lines) =>
      lines?.flatMap((line) => wrap(line, TEXT_SIZE - 1, width - 12)),
    );
    const [top, height] = [y, 16 * Math.max(...texts.map((lines) => lines?.length ?? 0)) + 14];
    y += height + ARROW;
    return texts.map(
      (lines, at) =>
        lines &&
        diagram.box({
          x: at * step,
          y: top,
          width,
          height,
          lines,
          fill: fills[at] ?? fills.at(-1),
        }),
    );
  };
  const perCandidate = (lines: (at: number) => string[]): string[][] =>
    candidates.map((_, at) => lines(at));
  const shares = softmax(candidates.map(({ score }) => score));
  const units = (config.options["units"] as number[]).join(", ");
  const rows = [
    row([[windowText(document, prediction)]], [FILLS.none]),
    row([[`BERT, frozen: ${layerName(config.layers!)}`]], [FILLS.plain]),
    row(
      [
        ["the zero: the vectors of", `“${words[position]}” and “${words[position + 1]}”`],
        ...candidates.map((candidate, at) => [
          `NP${at + 1}: the mean over`,
          `“${spanText(document, candidate)}”`,
          `same sentence: ${Number(candidate.sentence === sentence)}`,
          `distance: ${countOf(wordDistance({ document, zero, candidates: [] }, { ...candidate, role: "other" }), "word")}`,
        ]),
      ],
      [FILLS.orange, FILLS.blue],
    ),
    row(
      [[`the zero joined with each NP, through ReLU layers of ${units} units and a scoring unit`]],
      [FILLS.plain],
    ),
    row(
      [undefined, ...perCandidate((at) => [`score ${candidates[at]!.score.toFixed(2)}`])],
      [FILLS.blue],
    ),
    row([["softmax over the zero's candidates"]], [FILLS.plain]),
    row(
      [
        undefined,
        ...perCandidate((at) => [
          `P(NP${at + 1}) = ${shares[at]!.toFixed(2)}${at === chosen ? ", the answer" : ""}`,
          candidates[at]!.gold ? "a right antecedent" : "a wrong antecedent",
        ]),
      ],
      [FILLS.blue],
    ),
  ].map((boxes) => boxes.filter((box) => box !== undefined));
  rows
    .slice(1)
    .forEach((boxes, at) =>
      rows[at]!.forEach((from) => boxes.forEach((to) => diagram.arrow(from, to))),
    );
  return diagram.figure({
    title: "One zero through the resolver",
    subtitle: `${config.system} on ${corpus.name}, ${prediction.split}, document ${document.id}`,
    warning: new Labels(pools).demonstration,
    notes: ["The network gets the distance scaled to 0..1. The scores are the run's own."],
  });
}
