import { formatNumber } from "../../figures/table.js";
import { type Casebook, type JoinedRun, wordsOf } from "../casebook.js";
import { type Ranked, rankingOf, ranksOf } from "../ranking.js";
import { label, QUIET, quoted } from "./marks.js";
import { type Markup, markup } from "./markup.js";

/** The tints of ranks 1, 2 and 3. */
const RANK_TINTS = [0.55, 0.28, 0.12];
const BAR_WIDTH = 40;

function cell(content: Markup | string | number, align = "right", style = ""): Markup {
  return markup`<td style="padding:2px 4px;text-align:${align};${style}">${content}</td>`;
}

function heading(text: string | number, align = "right"): Markup {
  return markup`<th style="padding:2px 4px;text-align:${align}">${text}</th>`;
}

function rankCell(rank: number | undefined): Markup {
  const tint = RANK_TINTS[(rank ?? 0) - 1];
  const style = tint ? `background-color:rgba(160,130,220,${tint})` : "opacity:0.75";
  return cell(rank === 1 ? markup`<b>1</b>` : (rank ?? ""), "center", style);
}

function probabilityCell(probability: number): Markup {
  const width = Math.round(BAR_WIDTH * Math.max(0, Math.min(1, probability)));
  const bar = `display:inline-block;height:8px;width:${width}px;background-color:#888888`;
  const content = markup`${probability.toFixed(2)} <span style="${bar}"></span>`;
  return cell(content, "left", "white-space:nowrap");
}

/** Every candidate with its score in `run`, and its rank in each run of `sweep`. */
export function candidatesMarkup(
  book: Casebook,
  run: JoinedRun,
  at: number,
  sweep: readonly JoinedRun[],
): Markup {
  const [zero, attempt] = [book.cases[at]!, run.attempts[at]!];
  const text = book.texts[zero.text]!;
  const ranking = rankingOf(zero, attempt, run.scoreKind);
  if (ranking.length === 0) return markup`<p style="${QUIET}">The run had no candidates here.</p>`;
  const layers = sweep.map(({ attempts }) => ranksOf(zero, attempts[at]));
  const hasLogits = run.scoreKind === "logit";
  const line = ({ index, score, probability }: Ranked, place: number): Markup => {
    const phrase = zero.phrases[index]!;
    const name = [
      quoted(wordsOf(text, phrase), text.language),
      phrase.verdict === "correct" && markup` ${label("gold")}`,
      index === attempt.chosen && markup` ${label("predicted")}`,
    ];
    return markup`<tr>${[
      cell(place + 1),
      cell(markup`${name}`, "left", "font-size:14px;min-width:110px"),
      cell(phrase.role ?? "", "left"),
      cell(zero.sentence - phrase.sentence),
      hasLogits && cell(formatNumber(score)),
      probability !== null && probabilityCell(probability),
      layers.map((ranks) => rankCell(ranks.get(index))),
    ]}</tr>`;
  };
  const headings = [
    [heading("Rank"), heading("Candidate", "left"), heading("Role", "left"), heading("Back")],
    hasLogits && heading("Score"),
    run.scoreKind !== "rank" && heading("Probability", "left"),
    sweep.map(({ layer }) => heading(`L${layer}`, "center")),
  ];
  const note = sweep[0] && ` The L columns give the rank at each layer of ${sweep[0].system}.`;
  const table = "border-collapse:collapse;font-size:12px;margin:0;table-layout:auto";
  return markup`<table class="candidates" style="${table}"><thead><tr>${headings}</tr></thead>
<tbody>${ranking.map(line)}</tbody></table>
<div style="${QUIET}margin-top:4px">Back counts sentences from the zero.${note}</div>`;
}
