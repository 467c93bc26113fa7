/** F by genre, as a figure and as a table. */
import { chunk, sortBy, uniq } from "es-toolkit";
import type { Run } from "../../evaluation/store.js";
import { groupBy, preferring } from "../../support/collections.js";
import { type Figure, WARNING } from "../figure.js";
import type { FigureParts } from "../frame.js";
import {
  axis,
  composeFigure,
  hoverText,
  INK,
  percent,
  points,
  rowAxis,
  SMALL_SIZE,
  TEXT_SIZE,
  whiskers,
  wrapped,
} from "../style.js";
import type { Column, Row, Table } from "../table.js";
import { genreName } from "./genre-names.js";
import { CEILING_NOTE, countOf, intervalNote, Labels } from "./labels.js";
import {
  chooseSplit,
  naturalOrder,
  type Pool,
  type PooledResult,
  predictionsOf,
  resultOf,
  weakestFirst,
} from "./pools.js";
import { ID_COLUMN, idCell, scopeColumns, scopeOf, titleOf } from "./results-table.js";
import {
  choose,
  inMainSetting,
  onSplit,
  selectAll,
  selectionNotes,
  type SplitOptions,
} from "./selection.js";

/** One genre of one corpus, or with no genre the whole split. */
interface Group {
  readonly name: string;
  readonly genre?: string;
  readonly key: string;
  readonly zeros: number;
  readonly results: Map<Pool, PooledResult>;
}

interface Breakdown {
  readonly pools: readonly Pool[];
  readonly groups: readonly Group[];
  readonly labels: Labels;
  readonly split: string;
  readonly notes: readonly string[];
}

/** Those with an anaphoric zero. */
function genresOf({ record }: Pool, split: string): string[] {
  const { genres } = record.splits[split]!;
  return Object.keys(genres)
    .filter((genre) => genres[genre]!.key > 0)
    .sort((a, b) => naturalOrder(genreName(a), genreName(b)));
}

export function hasGenres(pool: Pool): boolean {
  return genresOf(pool, chooseSplit([pool])).length > 1;
}

/** Resampling one document gives an interval of no width, which would pass for certainty. */
function loneDocumentNotes(pools: readonly Pool[], split: string): string[] {
  const hasPoint = ({ record }: Pool): boolean =>
    Object.values(record.splits[split]!.genres).some(({ interval: [low, high] }) => low === high);
  const lone = pools
    .filter(hasPoint)
    .flatMap((pool) =>
      [...groupBy(predictionsOf(pool, split), ({ genre }) => genre)]
        .filter(([, zeros]) => zeros.every(({ document }) => document === zeros[0]!.document))
        .map(([genre]) => genreName(genre)),
    );
  const names = uniq(lone).sort(naturalOrder).join(", ");
  return lone.length ? [`An interval says nothing for a genre of one document: ${names}.`] : [];
}

function groupsOf(pools: readonly Pool[], split: string, labels: Labels): Group[] {
  const groups = new Map<string, Group>();
  for (const pool of pools) {
    const prefix = labels.corpora.length > 1 ? `${pool.record.corpus.name}: ` : "";
    const genres = genresOf(pool, split);
    // A lone genre is the whole split, and is shown once.
    const whole = genres.length === 1 ? `overall: ${genreName(genres[0]!)}` : "overall";
    for (const genre of [...(genres.length > 1 ? genres : []), undefined]) {
      const result = resultOf(pool, split, genre);
      const name = prefix + (genre === undefined ? whole : genreName(genre));
      const wanted = prefix + (genre === undefined ? "overall" : `genre_${genre}`);
      // Another version of the corpus may have other zeros, which one heading cannot count.
      const clash = groups.has(wanted) && groups.get(wanted)!.zeros !== result.zeros;
      const key = clash ? `${wanted}_${result.zeros}` : wanted;
      const { zeros } = result;
      if (!groups.has(key)) groups.set(key, { name, genre, key, zeros, results: new Map() });
      groups.get(key)!.results.set(pool, result);
    }
  }
  return [...groups.values()];
}

function breakDown(runs: readonly Run[], options: SplitOptions): Breakdown {
  const all = selectAll(runs);
  const given = options.split === undefined ? all : onSplit(all, options.split);
  // A small test split may hold one genre, where cross-validation has them all.
  const chosen = choose(given, "rows", options, (own) => inMainSetting(preferring(own, hasGenres)));
  const { split, ...selection } = onSplit(chosen, options.split);
  const pools = weakestFirst(selection.pools, split);
  const labels = new Labels(pools, selection.given);
  const notes = [
    ...loneDocumentNotes(pools, split),
    CEILING_NOTE,
    ...selectionNotes(selection, labels),
  ];
  return { pools, groups: groupsOf(pools, split, labels), labels, split, notes };
}

// Pixels. A panel holds a bar on a scale from 0 to 100, and its value.
const PANEL = { narrowest: 100, value: 40 };
const TALLEST_PLOT = 720;

/** The overall scores, and as many of the largest genres as there are places. */
function largest(groups: readonly Group[], places: number): { shown: Group[]; notes: string[] } {
  const ranked = sortBy(groups, [({ genre }) => genre !== undefined, ({ zeros }) => -zeros]);
  const surplus = ranked.slice(places);
  const note = `No room for the ${countOf(surplus.length, "smallest genre")}, which the table has.`;
  return {
    shown: groups.filter((it) => !surplus.includes(it)),
    notes: surplus.length ? [note] : [],
  };
}

/** A row for each system and a panel for each genre, so it needs no legend. Panels wrap in bands. */
function genrePanels({ pools, groups, labels, ...rest }: Breakdown, width: number): FigureParts {
  const names = pools.map((pool) => labels.name(pool));
  const { yaxis, left, rowHeight } = rowAxis(names, 0.36 * width);
  const plotWidth = width - left - 4;
  const fitting = Math.max(1, Math.floor(plotWidth / PANEL.narrowest));
  const mostBands = Math.max(1, Math.floor(TALLEST_PLOT / (rowHeight * pools.length + 50)));
  const { shown, notes } = largest(groups, fitting * mostBands);
  const across = Math.ceil(shown.length / Math.ceil(shown.length / fitting));
  const bands = chunk(shown, across);
  // All panels share one axis, on which each starts at a multiple of `step`.
  const pixels = plotWidth / across;
  const step = (100 * pixels) / (pixels - PANEL.value);
  const headings = shown.map(({ name, zeros }) => [
    ...wrapped(name, TEXT_SIZE - 1, pixels - 8).map((line) => `<b>${line}</b>`),
    countOf(zeros, "zero"),
  ]);
  const headRows = (16 * Math.max(...headings.map(({ length }) => length)) + 10) / rowHeight;
  const topOf = (band: number): number => band * (pools.length + headRows);
  const places = shown.map((_, at) => ({
    x: (at % across) * step,
    y: topOf(Math.floor(at / across)),
  }));
  const cells = shown.flatMap(({ name, results }, at) =>
    [...results].map(([pool, result]) => {
      const { x, y } = places[at]!;
      return { ...result, pool, name, base: x, y: y + pools.indexOf(pool) };
    }),
  );
  const unlisted = { showlegend: false, hoverinfo: "skip" };
  const text = { ...unlisted, type: "scatter", mode: "text", cliponaxis: false };
  const bars = {
    ...{ ...unlisted, type: "bar", orientation: "h", width: 12 / rowHeight, hoverinfo: "text" },
    ...{ x: cells.map(({ f1 }) => points(f1)), y: cells.map(({ y }) => y) },
    ...{ base: cells.map(({ base }) => base), marker: { color: "#8FC1E3" } },
    error_x: whiskers(cells, INK),
    hovertext: cells.map((cell) => hoverText(`${labels.full(cell.pool)}, ${cell.name}`, cell)),
  };
  const ceilings = {
    ...{ type: "scatter", mode: "markers", name: "candidate ceiling", hoverinfo: "text" },
    ...{ x: cells.map((it) => it.base + points(it.ceiling)), y: bars.y },
    hovertext: cells.map(({ ceiling }) => `ceiling ${percent(ceiling)}`),
    marker: { symbol: "line-ns", size: 9, line: { color: WARNING, width: 2 } },
  };
  const values = {
    ...{ ...text, x: cells.map(({ base }) => base + 100 + (step - 100) * 0.1), y: bars.y },
    ...{ text: cells.map(({ f1 }) => percent(f1)), textposition: "middle right" },
    textfont: { size: SMALL_SIZE },
  };
  const titles = {
    ...{ ...text, x: places.map(({ x }) => x), y: places.map(({ y }) => y - 0.6) },
    ...{ text: headings.map((lines) => lines.join("<br>")), textposition: "top right" },
  };
  const rows = bands.flatMap((_, band) => pools.map((_, row) => topOf(band) + row));
  const ticks = bands[0]!.flatMap((_, at) => [0, 50, 100].map((f) => [at * step + f, f] as const));
  const grid = places.flatMap(({ x, y }) =>
    [0, 50, 100].map((f) => ({
      ...{ type: "line", x0: x + f, x1: x + f, y0: y - 0.5, y1: y + pools.length - 0.5 },
      ...{ layer: "below", line: { color: f === 0 ? INK : "#DDDDDD", width: 1 } },
    })),
  );
  const passed = cells.some(({ f1, ceiling }) => points(f1) > points(ceiling))
    ? ["A ceiling bounds only recall, so F can pass it."]
    : [];
  const range = [rows.at(-1)! + 0.5, -0.5 - headRows] as const;
  return {
    title: "Zero pronoun resolution by genre",
    subtitle: labels.scope([rest.split]),
    warning: labels.warning,
    notes: [intervalNote("Whiskers", pools), ...rest.notes, ...notes, ...passed],
    data: [bars, ceilings, values, titles],
    layout: {
      xaxis: axis("F (%)", {
        ...{ tickvals: ticks.map(([x]) => x), ticktext: ticks.map(([, f]) => `${f}`) },
        ...{ range: [-1, across * step], tickangle: 0, showgrid: false, showline: false },
      }),
      yaxis: {
        ...{ ...yaxis, range, showline: false, tickvals: rows },
        ticktext: bands.flatMap(() => yaxis["ticktext"]),
      },
      shapes: grid,
    },
    plotHeight: Math.round(rowHeight * (range[0] - range[1])),
    room: { left, right: 4 },
  };
}

/** F by genre and overall: Table 4 of Aloraini and Poesio (2020) as bars. */
export function genreFigure(runs: readonly Run[], options: SplitOptions = {}): Figure {
  const breakdown = breakDown(runs, options);
  return composeFigure((width) => genrePanels(breakdown, width));
}

/** F by genre and overall, laid out as the paper's Table 4, with the ceiling as the last row. */
export function genreTable(runs: readonly Run[], options: SplitOptions = {}): Table {
  const { pools, groups, labels, split, notes } = breakDown(runs, options);
  const rowOf = (pool: Pool, cells: (result: PooledResult, key: string) => Row): Row => {
    const own = groups.filter(({ results }) => results.has(pool));
    const entries = own.flatMap(({ key, zeros, results }) =>
      Object.entries({ ...cells(results.get(pool)!, key), [`${key}_zeros`]: zeros }),
    );
    return { ...scopeOf(pool, split), ...Object.fromEntries(entries) };
  };
  const scores = pools.map((pool) => ({
    ...{ system: labels.system(pool), layers: pool.record.config.layers, ...idCell(pool) },
    ...rowOf(pool, ({ f1, interval: [low, high] }, key) => {
      return { [key]: f1, [`${key}_low`]: low, [`${key}_high`]: high };
    }),
  }));
  const byCeiling = groupBy(pools, (pool) =>
    JSON.stringify(rowOf(pool, ({ ceiling }, key) => ({ [key]: ceiling }))),
  );
  const named = new Set<string>();
  const ceilings = [...byCeiling]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([row, group]) => {
      // Only a system with candidates of its own needs naming.
      const scope = JSON.stringify(scopeOf(group[0]!, split));
      const system = named.has(scope)
        ? `ceiling of ${group.map((pool) => labels.system(pool)).join("; ")}`
        : "candidate ceiling";
      named.add(scope);
      return { system, ...(JSON.parse(row) as Row), ...idCell(...group) };
    });
  const columns = groups.flatMap(({ key, name, zeros }): Column[] => [
    {
      key,
      label: `${name} (${zeros})`,
      format: "percent",
      interval: [`${key}_low`, `${key}_high`],
    },
    { key: `${key}_zeros`, dataOnly: true },
  ]);
  return {
    title: titleOf("F by genre", labels, [split]),
    notes: ["Headings count the anaphoric zeros.", intervalNote("Brackets", pools), ...notes],
    columns: [
      ...scopeColumns(labels, [split]).map((column) => ({ ...column, section: false })),
      { key: "system", label: "System" },
      ...[...columns, { key: "layers", dataOnly: true }, ID_COLUMN],
    ],
    rows: [...scores, ...ceilings],
  };
}
