import type { Corpus } from "../corpora/corpus.js";
import { type Figure, plotText } from "../figures/figure.js";
import { axis, composeFigure, lineOf, markerOf } from "../figures/style.js";
import { hasRightToLeft } from "../languages/script.js";
import type { Run } from "../records/store.js";
import { range } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { sweepFor, wordsOf } from "./casebook.js";
import { joinZero, type ZeroChoice } from "./join.js";
import { ranksOf } from "./ranking.js";

const LONGEST_NAME = 32;
const GOLD_LINE = { dash: "solid", width: 4 };
const RIVAL_LINE = { dash: "dot", width: 2 };
const FAINT = "#C8C8C8";

/** A bidi isolate keeps an Arabic phrase from reordering the English around it. */
function nameOf(words: string): string {
  const letters = [...words];
  const cut = letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : words;
  return hasRightToLeft(cut) ? `\u2067${cut}\u2069` : cut;
}

/** How the ranking of one zero's candidates changes from layer to layer of a sweep. */
export function rankingFigure(runs: readonly Run[], corpus: Corpus, zero: ZeroChoice): Figure {
  const book = joinZero(runs, corpus, zero);
  const sweep = sweepFor(book, book.runs[0]!);
  if (sweep.length === 0) {
    throw new InputError("these runs hold no sweep: one system on two or more single layers");
  }
  const [own, text] = [book.cases[0]!, book.texts[0]!];
  const layers = sweep.map(({ layer }) => layer);
  const ranks = sweep.map(({ attempts }) => ranksOf(own, attempts[0]));
  let series = 0;
  const lines = own.phrases.map((phrase, index) => {
    const y = ranks.map((it) => it.get(index) ?? null);
    const isGold = phrase.verdict === "correct";
    const stands = isGold || y.includes(1);
    const words = nameOf(wordsOf(text, phrase));
    const name = plotText(`${isGold ? "gold: " : ""}${words}`);
    const look = stands
      ? {
          marker: markerOf(series),
          line: { ...lineOf(series++), ...(isGold ? GOLD_LINE : RIVAL_LINE) },
        }
      : { marker: { color: FAINT, size: 4 }, line: { color: FAINT, width: 1 } };
    return {
      ...{ type: "scatter", mode: "lines+markers", x: layers, y, name, showlegend: stands },
      ...{ ...look, hoverinfo: "text", hovertext: name },
    };
  });
  const count = Math.max(1, ...ranks.map(({ size }) => size));
  const tickvals = range(1, count + 1).filter((rank) => count < 16 || rank === 1 || rank % 5 === 0);
  return composeFigure({
    title: "The candidates' ranks, layer by layer",
    subtitle: `${own.id} of ${book.corpus}; ${sweep[0]!.system}`,
    notes: [
      "Thick lines are right candidates. Grey ones are wrong, and no layer ranks them first.",
    ],
    data: lines.sort((a, b) => Number(a.showlegend) - Number(b.showlegend)),
    layout: {
      xaxis: axis("layer", { tickvals: layers, showgrid: false }),
      yaxis: axis("rank", { tickvals, range: [count + 0.5, 0.5] }),
    },
    plotHeight: Math.min(360, 60 + 24 * count),
  });
}
