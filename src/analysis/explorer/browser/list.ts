import { directionOf } from "../../../languages/script.js";
import { sweepFor } from "../../casebook.js";
import { gapIn, rowOf } from "../../rows.js";
import { quoted } from "../../views/marks.js";
import { type Markup, markup } from "../../views/markup.js";
import { zeroMarkup } from "../../views/zero.js";
import { element, fill } from "./dom.js";
import { type Line, PAGE_SIZE, type Session } from "./session.js";

const WORDS_BEFORE = 3;
const WORDS_AFTER = 12;

function item({ book, cursor }: Session, line: Line, place: number): Markup {
  const { text, sentence, position } = book.cases[line.at]!;
  const words = book.texts[text]!.sentences[sentence]!;
  const start = Math.max(0, position - WORDS_BEFORE);
  const before = (start > 0 ? "…" : "") + words.slice(start, position).join("");
  const after =
    gapIn(words, position).slice(1) + words.slice(position, position + WORDS_AFTER).join("");
  return markup`<button class="zero" data-place="${place}" data-key="${place}" aria-current="${String(place === cursor)}">
<span class="quiet"><b>${line.kind}</b> · <bdi>${line.id}</bdi></span>
<span dir="${directionOf(line.context)}" lang="${line.language}">${before}<b dir="ltr">Ø</b>${after}</span></button>`;
}

function otherAnswer({ book, other }: Session, { at }: Line): Markup | undefined {
  if (!other?.attempts[at]) return undefined;
  const { prediction, language, kind } = rowOf(book, other, at);
  const answer = prediction === null ? "nothing" : quoted(prediction, language);
  return markup`<p id="rival">For comparison, ${other.name} chose ${answer} (${kind}).</p>`;
}

/** The page of `lines` that holds the cursor, and the zero under it. */
export function drawList(session: Session, lines: readonly Line[]): void {
  const { book, run, cursor } = session;
  const start = cursor - (cursor % PAGE_SIZE);
  const page = lines.slice(start, start + PAGE_SIZE);
  fill("list", markup`${page.map((line, at) => item(session, line, start + at))}`);
  const end = start + page.length;
  element("place").textContent = `${Math.min(start + 1, end)}–${end} of ${lines.length}`;
  element<HTMLButtonElement>("previous").disabled = start === 0;
  element<HTMLButtonElement>("next").disabled = end === lines.length;
  element<HTMLButtonElement>("export").disabled = lines.length === 0;
  const line = lines[cursor];
  if (!line) return fill("detail", markup`<p>No zero matches. Reset shows them again.</p>`);
  const view = zeroMarkup(book, run, line.at, sweepFor(book, run));
  fill("detail", markup`${otherAnswer(session, line)}${view}`);
}
