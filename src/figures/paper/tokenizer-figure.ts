import { openBert } from "../../encoder/bert.js";
import { pieceLimit } from "../../encoder/checkpoint.js";
import { type EncoderOptions, loadEncoder } from "../../encoder/encoder.js";
import { InputError } from "../../support/errors.js";
import { CANVAS_WIDTH, Diagram, FILLS } from "../diagram.js";
import type { Figure } from "../figure.js";
import { SMALL_SIZE } from "../style.js";

const MOST_PIECES = 14;
const UNITS_SHOWN = 3;
const [LABEL_WIDTH, GAP] = [70, 6];

/**
 * Figure 1 of Aloraini and Poesio (2020): a short sentence, with spaces between its words, on its
 * way through the encoder's tokenizer and its last layer. It runs the encoder.
 */
export async function tokenizerFigure(
  sentence: string,
  options: EncoderOptions = {},
): Promise<Figure> {
  const encoder = await loadEncoder(options);
  const { wordPieces, config } = encoder;
  const words = sentence
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => ({ word, ids: wordPieces.idsOf(word) }));
  const pieces = [wordPieces.start, ...words.flatMap(({ ids }) => ids), wordPieces.separator];
  const most = Math.min(MOST_PIECES, pieceLimit(config));
  if (words.length === 0 || pieces.length > most) {
    throw new InputError(
      `the figure takes 1 to ${most - 2} word pieces, and this text has ${pieces.length - 2}`,
    );
  }
  const { num_hidden_layers: depth, hidden_size: units } = config;
  const bert = await openBert(encoder, depth);
  const [layers] = await bert.run([pieces]).finally(() => bert.release());

  const diagram = new Diagram();
  const step = (CANVAS_WIDTH - LABEL_WIDTH) / pieces.length;
  const over = (first: number, count: number): { x: number; width: number } => ({
    x: LABEL_WIDTH + first * step + GAP,
    width: count * step - GAP,
  });
  const [wordRow, pieceRow, vectorRow] = [
    { y: 0, height: 30 },
    { y: 60, height: 30 },
    { y: 194, height: 72 },
  ];
  const model = diagram.box({
    ...over(0, pieces.length),
    y: 120,
    height: 44,
    lines: [encoder.name, `${depth} layers`],
    fill: FILLS.plain,
  });
  const pieceBoxes = pieces.map((id, at) => {
    const fill = at === 0 || at === pieces.length - 1 ? FILLS.orange : FILLS.blue;
    const box = diagram.box({ ...over(at, 1), ...pieceRow, lines: [wordPieces.spell(id)], fill });
    const values = layers![depth - 1]!.subarray(at * units, at * units + UNITS_SHOWN);
    const lines = [...Array.from(values, (value) => value.toFixed(2)), "…"];
    diagram.arrow(box, model);
    diagram.arrow(
      model,
      diagram.box({ ...over(at, 1), ...vectorRow, lines, fill, size: SMALL_SIZE }),
    );
    return box;
  });
  let first = 1;
  for (const { word, ids } of words) {
    const box = diagram.box({
      ...over(first, ids.length),
      ...wordRow,
      lines: [word],
      fill: FILLS.none,
    });
    pieceBoxes.slice(first, (first += ids.length)).forEach((piece) => diagram.arrow(box, piece));
  }
  Object.entries({ words: wordRow, pieces: pieceRow, vectors: vectorRow }).forEach(([name, row]) =>
    diagram.box({ ...row, x: 0, width: LABEL_WIDTH, lines: [name] }),
  );
  return diagram.figure({
    title: "From words to vectors",
    notes: [`Each vector shows the first ${UNITS_SHOWN} of its ${units} values in layer ${depth}.`],
  });
}
