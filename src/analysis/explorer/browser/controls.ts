import { memoize } from "../../../support/collections.js";
import { slicesOf } from "../../slices.js";
import { type Markup, markup } from "../../views/markup.js";
import { ANY_ERROR, COMPARED, CONTRASTS, type Line, type Session } from "./session.js";

/** The columns that figures can slice by, with their labels. */
const COLUMNS = new Map([
  ["distance", "Distance"],
  ["genre", "Genre"],
  ["language", "Language"],
  ["antecedentRole", "Antecedent's role"],
  ["person", "Person"],
  ["number", "Number"],
  ["gender", "Gender"],
  ["antecedentType", "Antecedent's type"],
  ["antecedentPerson", "Antecedent's person"],
  ["antecedentNumber", "Antecedent's number"],
  ["antecedentGender", "Antecedent's gender"],
  ["lastMention", "Last mention"],
  ["zeroRole", "Zero's role"],
  ["candidates", "Candidates"],
  ["probability", "Probability"],
  ["goldRank", "Gold's rank"],
  ["predictionRole", "Prediction's role"],
  ["predictionDistance", "Prediction's distance"],
]);

/** The first few always have a menu. The others get one once their figure has been clicked. */
const USUAL_MENUS = 6;

function option(value: string | number, label: string, selected: boolean): Markup {
  return markup`<option value="${value}"${selected && markup` selected`}>${label}</option>`;
}

const valuesIn = memoize((lines: readonly Line[]): ((column: string) => string[]) => {
  const known = new Map<string, string[]>();
  return (column) => {
    if (!known.has(column))
      known.set(
        column,
        slicesOf(lines, column).map(([name]) => name),
      );
    return known.get(column)!;
  };
});

export function filterMenus(session: Session): Markup {
  const valuesOf = valuesIn(session.linesOf(session.run));
  const menu = (column: string, label: string, values: readonly string[]): Markup | false => {
    const chosen = session.filters.get(column);
    if (chosen === undefined && values.length < 2) return false;
    const options = [...new Set([...values, chosen ?? []].flat())].map((value) =>
      option(value, value, value === chosen),
    );
    const look = chosen === undefined ? "" : "set";
    return markup`<label>${label}<select data-filter="${column}" data-key="${column}" class="${look}">
<option value="">all</option>${options}</select></label>`;
  };
  const columns = [...COLUMNS].filter(([key], at) => at < USUAL_MENUS || session.filters.has(key));
  return markup`${[
    menu("split", "Split", valuesOf("split")),
    menu("kind", "Outcome", [ANY_ERROR, ...valuesOf("kind")]),
    session.other && menu(COMPARED, "Compared", CONTRASTS),
    columns.map(([column, label]) => menu(column, label, valuesOf(column))),
  ]}`;
}

/** The parts of the page that never change, with a place for each that does. */
export function frame({ book, run }: Session): Markup {
  const runs = (chosen?: unknown): Markup[] =>
    book.runs.map((it, at) => option(at, it.name, it === chosen));
  const columns = [...COLUMNS].map(([key, label]) => option(key, label.toLowerCase(), false));
  return markup`<header><h1>Errors on <bdi>${book.corpus}</bdi></h1>
<label>Run <select id="run">${runs(run)}</select></label>
<label>Compare with <select id="other"><option value="">none</option>${runs()}</select></label>
<button id="theme">Light / dark</button></header>
${book.warning && markup`<p id="warning">${book.warning}</p>`}
<div id="filters"><label>Search<input id="search" type="search" dir="auto" placeholder="words or a document"></label>
<span id="menus" style="display:contents"></span>
<button id="reset">Reset</button><button id="export">Export CSV</button></div>
<p id="summary"></p>
<div id="figures">
<section><h2>Outcomes</h2><div id="kinds"></div></section>
<section><h2><label>F by <select id="by">${columns}</select></label></h2><div id="slices"></div></section>
<section><h2 id="sweep">F by layer</h2><div id="layers"></div></section></div>
<main><section><nav><button id="previous" aria-label="Previous page">←</button>
<span id="place" role="status"></span><button id="next" aria-label="Next page">→</button></nav>
<div id="list"></div>
<p class="quiet">↓ ↑ or j k: next and previous zero. → ←: pages. /: search. Click a bar to filter.
Brackets and whiskers are 95% bootstrap intervals over documents.</p>
</section><section id="detail"></section></main>`;
}
