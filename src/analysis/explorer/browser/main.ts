/** The explorer's entry in the browser: it unpacks the data and ties events to the session. */
import { tableOf } from "../../../figures/table.js";
import { toCsv } from "../../../figures/table-formats.js";
import { rowOf } from "../../rows.js";
import { drawKinds, drawLayers, drawSlices, drawSummary } from "./charts.js";
import { filterMenus, frame } from "./controls.js";
import { Backlog, download, element, fill } from "./dom.js";
import { drawList } from "./list.js";
import { COMPARED, type Line, PAGE_SIZE, type PageData, Session } from "./session.js";

const STEPS = new Map([
  ["ArrowDown", 1],
  ["j", 1],
  ["ArrowUp", -1],
  ["k", -1],
  ["ArrowRight", PAGE_SIZE],
  ["ArrowLeft", -PAGE_SIZE],
  ["Home", -Infinity],
  ["End", Infinity],
]);

async function unpack(): Promise<PageData> {
  const binary = atob(element("data").textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json() as Promise<PageData>;
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset["theme"] = (dataset["theme"] ?? preferred) === "dark" ? "light" : "dark";
}

function start(session: Session): void {
  const { book, filters } = session;
  const backlog = new Backlog();
  let lines: Line[] = [];
  fill("explorer", frame(session));
  const search = element<HTMLInputElement>("search");

  /** The open zero stays open if it still matches, so that one can watch it across runs. */
  const refresh = (keepZero = false): void => {
    const open = keepZero ? lines[session.cursor]?.at : undefined;
    lines = session.matching();
    session.cursor = Math.max(
      0,
      lines.findIndex(({ at }) => at === open),
    );
    fill("menus", filterMenus(session));
    drawList(session, lines);
    drawKinds(session);
    backlog.replace([drawLayers(session), ...drawSummary(session), ...drawSlices(session)]);
  };
  const moveTo = (place: number): void => {
    session.cursor = Math.max(0, Math.min(lines.length - 1, place));
    drawList(session, lines);
  };
  const filter = (column: string, value: string): void => {
    if (value) filters.set(column, value);
    else filters.delete(column);
    refresh();
  };
  const chooseRun = (index: string): void => {
    session.run = book.runs[Number(index)]!;
    element<HTMLSelectElement>("run").value = index;
    // A cross-validated run has no dev split.
    const split = filters.get("split");
    if (!session.run.attempts.some((it) => it && it.split === split)) filters.delete("split");
    refresh(true);
  };
  const exportRows = (): void => {
    const table = tableOf(lines.map(({ at }) => rowOf(book, session.run, at)));
    download(`${session.run.id}.csv`, toCsv(table));
  };
  const actions = new Map<string, () => void>([
    ["theme", switchTheme],
    ["export", exportRows],
    ["previous", () => moveTo(session.cursor - PAGE_SIZE)],
    ["next", () => moveTo(session.cursor + PAGE_SIZE)],
    [
      "reset",
      () => {
        session.reset();
        search.value = "";
        refresh();
      },
    ],
  ]);

  search.addEventListener("input", () => {
    session.search = search.value;
    refresh();
  });
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    const { id, value, dataset } = target;
    if (dataset["filter"]) return filter(dataset["filter"], value);
    if (id === "run") return chooseRun(value);
    if (id === "other") session.other = value ? book.runs[Number(value)] : undefined;
    if (!session.other) filters.delete(COMPARED);
    refresh(true);
  });
  document.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest("button");
    const { column, key = "", run, place } = button?.dataset ?? {};
    if (column) filter(column, filters.get(column) === key ? "" : key);
    else if (run) chooseRun(run);
    else if (place) moveTo(Number(place));
    else if (button) actions.get(button.id)?.();
  });
  document.addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey, isComposing } = event;
    if (ctrlKey || metaKey || altKey || isComposing) return;
    const step = STEPS.get(key);
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
      if (key !== "Escape" && !(key === "Enter" && target === search)) return;
      target.blur();
    } else if (key === "/") search.focus();
    else if (step) moveTo(session.cursor + step);
    else return;
    event.preventDefault();
  });
  refresh();
}

unpack()
  .then((data) => start(new Session(data)))
  .catch((error: unknown) => {
    element("explorer").textContent = `The explorer could not start: ${String(error)}`;
  });
