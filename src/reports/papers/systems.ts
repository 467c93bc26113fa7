/** The first paper's Tables 2 to 4: its data, and its systems side by side. */
import type { CorpusStats } from "../../corpora/stats.js";
import { groupBy } from "../../support/collections.js";
import { genreName } from "../results/genre-names.js";
import { genreTable } from "../results/genres.js";
import { CEILING_NOTE, Labels } from "../results/labels.js";
import { hasSplit, isRule, type Pool, resultOf, runsOf } from "../results/pools.js";
import {
  CEILING_COLUMN,
  differenceColumn,
  differenceFrom,
  F_COLUMN,
  idCell,
  PAIRED_NOTE,
  SCORE_COLUMNS,
} from "../results/results-table.js";
import type { Column, Row, Table } from "../table.js";
import {
  published,
  PUBLISHED_LANGUAGES,
  PUBLISHED_NAMES,
  PUBLISHED_NOTE,
  publishedCells,
  publishedColumns,
  publishedSystem,
} from "./published.js";
import { NOT_RUN, RUN_COLUMNS, scoreCells, type Study, studyTable, systemIn } from "./study.js";

const MEASURES = {
  documents: "Documents",
  sentences: "Sentences",
  words: "Words",
  anaphoricZeros: "Anaphoric zeros",
};

/** The paper's Table 2: these corpora's counts by split, as `stats` gives them, above the published ones. */
export function countsTable(corpora: readonly CorpusStats[]): Table {
  const counted = corpora.flatMap((corpus) => {
    const splits = Object.entries(corpus.splits);
    return (splits.length > 0 ? splits : [["all", corpus] as const]).map(([split, counts]): Row => {
      const { documents, sentences, words, anaphoricZeros } = counts;
      return {
        source: "counted",
        corpus: corpus.name,
        split,
        documents,
        sentences,
        words,
        anaphoricZeros,
      };
    });
  });
  const printed = (["zh", "ar"] as const).flatMap((language) =>
    Object.entries(published().table2[language]).map(([split, counts]) => {
      return {
        source: "published",
        corpus: `OntoNotes, ${PUBLISHED_LANGUAGES[language]}`,
        split,
        ...counts,
      };
    }),
  );
  const headings = { source: "Source", corpus: "Corpus", split: "Split", ...MEASURES };
  return {
    title: "The corpora",
    notes: ["Published counts are Table 2 of Aloraini and Poesio (2020)."],
    columns: Object.entries(headings).map(([key, label]) => ({ key, label })),
    rows: [...counted, ...printed],
  };
}

/** The paper's Table 2, and the genre counts of its Table 4, from `stats` on OntoNotes. */
export function officialCountsTable(corpora: readonly CorpusStats[]): Table {
  const rows = corpora.flatMap(({ name, paper = [] }) =>
    [...groupBy(paper, ({ part }) => part)].flatMap(([part, counts]) =>
      (["counted", "published"] as const).map((source): Row => ({
        corpus: name,
        part: counts[0]!.table === 4 ? `dev, ${genreName(part)}` : part,
        source,
        ...Object.fromEntries(counts.map((count) => [count.measure, count[source]])),
        check:
          source === "counted"
            ? counts.some(({ differs }) => differs)
              ? "DIFFERS"
              : "same"
            : null,
      })),
    ),
  );
  const headings = {
    corpus: "Corpus",
    part: "Official split",
    source: "Source",
    ...MEASURES,
    check: "Check",
  };
  return {
    title: "The corpora",
    notes: ["Published counts are Tables 2 and 4 of Aloraini and Poesio (2020)."],
    columns: Object.entries(headings).map(([key, label]) => ({
      key,
      label,
      section: key === "corpus",
    })),
    rows,
  };
}

const OUR_VARIANTS = ["paper-tuned", "paper-compact"];

/** The rules that were run, each of the paper's systems, run or not, and our variants that were. */
function comparedSystems(study: Study): { system: string; pool?: Pool }[] {
  const rowOf = (system: string): { system: string; pool?: Pool } => ({
    system,
    pool: systemIn(study, system),
  });
  return [
    ...study.pools.filter(isRule).map((pool) => ({ system: pool.record.config.system, pool })),
    ...Object.keys(PUBLISHED_NAMES).map(rowOf),
    ...OUR_VARIANTS.map(rowOf).filter(({ pool }) => pool),
  ];
}

/** A system's F on dev, and on both splits its paired difference from the paper's own model. */
function comparisonCells(pool: Pool, base: Pool | undefined, split: string): Row {
  const differenceOn = (name: string): Row =>
    base && base !== pool && hasSplit(base, name) ? differenceFrom(base, pool, name) : {};
  if (split === "dev" || !hasSplit(pool, "dev")) return differenceOn(split);
  const dev = differenceOn("dev");
  return {
    ...differenceOn(split),
    devF1: resultOf(pool, "dev").f1,
    devDifference: dev["difference"],
    devDifferenceLow: dev["differenceLow"],
    devDifferenceHigh: dev["differenceHigh"],
  };
}

const COMPARISON_COLUMNS: readonly Column[] = [
  differenceColumn("Minus paper"),
  { key: "devF1", label: "Dev F", format: "percent" },
  { key: "devDifference", interval: ["devDifferenceLow", "devDifferenceHigh"], dataOnly: true },
];

export function systemsTable(study: Study): Table {
  const [systems, base] = [comparedSystems(study), systemIn(study, "paper")];
  const rows = systems.map(({ system, pool }) => ({
    system,
    variant: pool && new Labels([pool]).variant(pool),
    ...scoreCells(pool, study.split),
    ...(pool && comparisonCells(pool, base, study.split)),
    ...publishedCells(publishedSystem(system)),
  }));
  const sized = rows.flatMap(({ system, variant }) => (variant ? `${system}: ${variant}` : []));
  const sizes = sized.length > 0 ? [`${sized.join("; ")}.`] : [];
  return studyTable(
    study,
    systems.map(({ pool }) => pool),
    {
      title: "The paper's systems",
      notes: [
        ...sizes,
        "A system run at several layers is shown at its best on dev.",
        PAIRED_NOTE,
        CEILING_NOTE,
        PUBLISHED_NOTE,
      ],
      columns: [
        { key: "system", label: "System" },
        { key: "variant", dataOnly: true },
        ...[...RUN_COLUMNS, ...SCORE_COLUMNS, ...COMPARISON_COLUMNS, CEILING_COLUMN],
        ...publishedColumns("percent"),
      ],
      rows,
    },
  );
}

const MISPRINT_NOTE =
  "The published value for broadcast conversation of Yin et al. 2017 does not fit its row, and is given as printed.";

/** Our scores by genre in the paper's order of systems, each beside its row of the paper's Table 4. */
export function systemGenresTable(study: Study): Table {
  const systems = comparedSystems(study);
  const runs = runsOf(systems.flatMap(({ pool }) => pool ?? []));
  const bare = {
    title: "F by genre",
    columns: [{ key: "system", label: "System" }, { key: "overall" }],
    rows: [],
  };
  const ours =
    runs.length > 0
      ? genreTable(runs, { split: study.split, select: "all" })
      : studyTable(study, [], bare);
  const { table4, table4Counts } = published();
  const rows = systems.map(({ system, pool }): Row => {
    const own = pool && ours.rows.find((row) => row["runIds"] === idCell(pool).runIds);
    const theirs = table4.find((row) => row.system === PUBLISHED_NAMES[system]);
    const scores = Object.entries(theirs ? { ...theirs.genres, overall: theirs.f1 } : {});
    return {
      ...(own ?? { system, overall: NOT_RUN }),
      ...Object.fromEntries(scores.map(([genre, f1]) => [`published_${genre}`, f1])),
    };
  });
  const genres = Object.keys(table4Counts);
  const columns = [...genres, "overall"].map((genre): Column => ({
    key: `published_${genre}`,
    group: "Published",
    label: genre,
    format: "percent",
  }));
  const legend = genres.map((genre) => `${genre} is ${genreName(genre)}`).join(", ");
  const ceilings = ours.rows.slice(systems.filter(({ pool }) => pool).length);
  return {
    ...ours,
    notes: [
      ...[...(ours.notes ?? []), ...(runs.length > 0 ? study.notes : []), PUBLISHED_NOTE],
      ...[`They are its Table 4, on Chinese: ${legend}.`, MISPRINT_NOTE],
    ],
    columns: [...ours.columns, ...columns],
    rows: [...rows, ...ceilings],
  };
}

export function publishedSystemsTable(): Table {
  return {
    title: "Published scores: OntoNotes' Arabic, test",
    notes: [PUBLISHED_NOTE, "This is their Table 3."],
    columns: [{ key: "system", label: "System" }, ...SCORE_COLUMNS].map((column) => ({
      ...column,
      interval: undefined,
    })),
    rows: published().table3,
  };
}

export function publishedGenresTable(): Table {
  const { table4, table4Counts } = published();
  const genres = Object.entries(table4Counts).map(([key, zeros]): Column => ({
    key,
    label: `${genreName(key)} (${zeros})`,
    format: "percent",
  }));
  return {
    title: "Published F by genre: OntoNotes' Chinese, dev",
    notes: [MISPRINT_NOTE, PUBLISHED_NOTE, "This is their Table 4."],
    columns: [
      { key: "system", label: "System" },
      ...genres,
      { ...F_COLUMN, label: "overall", interval: undefined },
    ],
    rows: table4.map(({ system, genres: scores, f1 }) => ({ system, ...scores, f1 })),
  };
}
