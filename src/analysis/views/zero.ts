import { toText } from "../../figures/table-formats.js";
import type { Casebook, JoinedRun } from "../casebook.js";
import { type ErrorRow, rowOf } from "../rows.js";
import { candidatesMarkup } from "./candidates.js";
import { contextMarkup } from "./context.js";
import { QUIET } from "./marks.js";
import { type Markup, markup } from "./markup.js";

/** The case at `at` as `run` answered it. */
export function zeroMarkup(
  book: Casebook,
  run: JoinedRun,
  at: number,
  sweep: readonly JoinedRun[],
): Markup {
  const zero = book.cases[at]!;
  const row = rowOf(book, run, at);
  const chosen = zero.phrases[run.attempts[at]!.chosen ?? -1];
  const facts = [
    row.id,
    row.genre,
    [row.zeroRole, row.person, row.number, row.gender].filter(Boolean).join(" "),
    row.goldRank !== null && `gold ranked ${row.goldRank} of ${row.candidates}`,
    run.name,
  ].filter(Boolean);
  // Without these classes, Jupyter typesets whatever lies between two dollar signs.
  return markup`<div class="tex2jax_ignore mathjax_ignore" style="max-width:900px;margin-bottom:12px">
<div><b>${row.kind}</b><span style="${QUIET}">${facts.map((it) => markup` · <bdi>${it}</bdi>`)}</span></div>
${contextMarkup(book.texts[zero.text]!, zero, chosen)}
${candidatesMarkup(book, run, at, sweep)}</div>`;
}

/** The same in short, for a terminal. */
export function zeroText(row: ErrorRow): string {
  const { id, kind, context, gold, prediction } = row;
  const columns = [{ key: "gold" }, { key: "prediction" }];
  return toText({
    title: `${id}: ${kind}`,
    columns,
    rows: [{ gold, prediction }],
    notes: [context],
  });
}
