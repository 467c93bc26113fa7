/** How models do on whole zeros in plain text: found, with their person and pronoun, and linked. */
import { mean, sum, uniq } from "es-toolkit";
import { f1Interval } from "../../evaluation/bootstrap.js";
import { ratio } from "../../evaluation/counts.js";
import type { Prediction } from "../../evaluation/predictions.js";
import { trainedElsewhere } from "../../evaluation/record.js";
import {
  hasRightLink,
  hasRightPerson,
  hasRightPronoun,
  isFalseZero,
  sizesIn,
} from "../../evaluation/referents.js";
import type { Run } from "../../evaluation/store.js";
import { SHIPPED_NAMES } from "../../model/shipped.js";
import { groupBy } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { barFigure } from "../charts.js";
import type { Figure } from "../figure.js";
import type { Column, Row, Table } from "../table.js";
import { genreName } from "./genre-names.js";
import { SEEN } from "./labels.js";
import { chooseSplit, poolRuns, runsOf } from "./pools.js";
import { ID_COLUMN, INTERVAL_NOTE } from "./results-table.js";
import { leftOutNotes, selectCurrent } from "./selection.js";

type Test = (prediction: Prediction) => boolean;

/** `large`, `small`, a rule's name, or for any other model what it learned from. */
function plainName({ record }: Run): string {
  const { system, systemVersion } = record.config;
  if (typeof record.details.model === "string") return record.details.model;
  if (system !== "entity") return system;
  return systemVersion === "1"
    ? "version 1"
    : `trained on ${trainedElsewhere(record) ?? record.corpus.name}`;
}

function modelName(run: Run): string {
  return run.record.seen?.scored ? `${plainName(run)} (${SEEN})` : plainName(run);
}

/** The runs on plain text and on today's data, the shipped models first and the rules last. */
function inText(runs: readonly Run[], corpus?: string): { shown: Run[]; leftOut: string[] } {
  const rank = (run: Run): number =>
    run.record.config.system === "entity"
      ? [...SHIPPED_NAMES, plainName(run)].indexOf(plainName(run))
      : 9;
  const own = runs.filter(
    ({ record }) =>
      record.config.setting === "text" && (corpus ?? record.corpus.name) === record.corpus.name,
  );
  if (own.length === 0) return { shown: [], leftOut: [] };
  const current = selectCurrent(own);
  const kept = runsOf(current.pools);
  return {
    shown: own.filter((run) => kept.includes(run)).sort((a, b) => rank(a) - rank(b)),
    leftOut: leftOutNotes(current),
  };
}

const splitOf = (run: Run): string => chooseSplit(poolRuns([run]));

function scored(run: Run): Prediction[] {
  const wanted = splitOf(run);
  return run.predictions.filter(({ split }) => split === wanted);
}

const isLabelled: Test = ({ zero }) => zero !== null;
const givesPerson = (run: Run): boolean =>
  run.predictions.some(({ predicted }) => predicted?.person);
const shareOf = (among: readonly Prediction[], test: Test): number =>
  ratio(among.filter(test).length, among.length);

function commonestShare(
  among: readonly Prediction[],
  answerOf: (it: Prediction) => unknown,
): number {
  const sizes = [...groupBy(among, answerOf).values()].map(({ length }) => length);
  return ratio(Math.max(0, ...sizes), among.length);
}

/** A share as the cell `key`, with its interval over documents. */
function shareCells(key: string, among: readonly Prediction[], test: Test): Row {
  const counts = [...groupBy(among, ({ document }) => document).values()].map((own) => {
    return { hits: own.filter(test).length, key: own.length, response: own.length, reachable: 0 };
  });
  const [low, high] = f1Interval(counts);
  return { [key]: shareOf(among, test), [`${key}Low`]: low, [`${key}High`]: high };
}

const share = (key: string, label: string): Column => ({ key, label, format: "percent" });
const shareWithInterval = (key: string, label: string): Column => ({
  ...share(key, label),
  interval: [`${key}Low`, `${key}High`],
});

const RIGHT_NOTE =
  "Right: found, and linked to an earlier mention of its entity, or to nothing where it has none.";

export function everydayTable(runs: readonly Run[]): Table {
  const { shown, leftOut } = inText(runs, "everyday");
  const rows = shown.map((run): Row => {
    const zeros = scored(run).filter(isLabelled);
    const texts = sum(
      Object.values(sizesIn(run.record, splitOf(run))).map(({ documents }) => documents),
    );
    const isEntity = run.record.config.system === "entity";
    return {
      ...{
        model: isEntity ? modelName(run) : `${modelName(run)} (baseline)`,
        runIds: run.record.id,
      },
      ...{ texts, zeros: zeros.length, found: shareOf(zeros, ({ found }) => found) },
      ...shareCells("right", zeros, hasRightLink),
      ...(isEntity &&
        givesPerson(run) &&
        shareCells("whole", zeros, (it) => hasRightLink(it) && hasRightPerson(it))),
      falseZeros: scored(run).filter(isFalseZero).length,
    };
  });
  return {
    title: `The everyday suite from plain text: ${rows[0]?.zeros} zeros in ${rows[0]?.texts} texts, ${splitOf(shown[0]!)}`,
    notes: [
      RIGHT_NOTE,
      "The baseline links the zeros and phrases that large found.",
      INTERVAL_NOTE,
      "The texts are model-written and model-labelled, and many recur in several languages, so the intervals are too narrow.",
      ...leftOut,
    ],
    columns: [
      { key: "model", label: "Model" },
      share("found", "Found"),
      shareWithInterval("right", "Right"),
      shareWithInterval("whole", "Also its person"),
      { key: "falseZeros", label: "False zeros" },
      ID_COLUMN,
    ],
    rows,
  };
}

function languageOf({ traits }: Prediction): string | undefined {
  return traits?.find((trait) => trait.startsWith("language:"))?.slice("language:".length);
}

const languageName = (code: string): string =>
  new Intl.DisplayNames("en", { type: "language" }).of(code)!;

export function languagesTable(runs: readonly Run[]): Table {
  const { shown, leftOut } = inText(runs, "everyday");
  const codes = uniq(scored(shown[0]!).flatMap((it) => languageOf(it) ?? []));
  const rows = codes.map((code): Row => {
    const zerosOf = (run: Run): Prediction[] =>
      scored(run).filter((it) => isLabelled(it) && languageOf(it) === code);
    const cells = shown.map((run) => [modelName(run), shareOf(zerosOf(run), hasRightLink)]);
    return {
      language: languageName(code),
      zeros: zerosOf(shown[0]!).length,
      ...Object.fromEntries(cells),
    };
  });
  return {
    title: `Zeros that are right in the everyday suite, by language, ${splitOf(shown[0]!)}`,
    notes: [RIGHT_NOTE, "So few zeros leave each share uncertain by 10 to 20 points.", ...leftOut],
    columns: [
      { key: "language", label: "Language" },
      { key: "zeros", label: "Zeros" },
      ...shown.map((run) => share(modelName(run), modelName(run))),
    ],
    rows: rows.sort((a, b) => String(a.language).localeCompare(String(b.language))),
  };
}

export function treebanksTable(runs: readonly Run[]): Table {
  const { shown: all, leftOut } = inText(runs, "ud-sample");
  const shown = all.filter(({ record }) => record.config.system === "entity");
  const measures = shown.flatMap((run) => {
    const name = modelName(run);
    const test: Test = givesPerson(run) ? hasRightPerson : ({ found }) => found;
    return [
      {
        run,
        test,
        key: name,
        label: givesPerson(run) ? name : `${name} (found)`,
        falseKey: `${name} false`,
      },
    ];
  });
  const rows = Object.keys(sizesIn(shown[0]!.record, "test")).map((treebank): Row => {
    const own = (run: Run): Prediction[] => scored(run).filter(({ genre }) => genre === treebank);
    const speaking = (run: Run): Prediction[] =>
      own(run).filter(({ labelled }) => (labelled?.person ?? 3) < 3);
    const cells = measures.flatMap(({ run, test, key, falseKey }) => {
      const wrong = own(run).filter(
        (it) => isFalseZero(it) && it.traits?.includes("parsed-subject"),
      );
      const verbs = sizesIn(run.record, "test")[treebank]!.verbsWithSubject;
      return [
        [key, speaking(run).length > 0 ? shareOf(speaking(run), test) : null],
        [falseKey, verbs > 0 ? wrong.length / verbs : null],
      ];
    });
    const zeros = speaking(shown[0]!);
    const commonest =
      zeros.length > 0
        ? commonestShare(zeros, ({ labelled }) => `${labelled!.person} ${labelled!.number}`)
        : null;
    return { treebank, zeros: zeros.length, commonest, ...Object.fromEntries(cells) };
  });
  const meanOf = (key: string): [string, number] => [
    key,
    mean(rows.flatMap((row) => (row[key] as number | null) ?? [])),
  ];
  const means = Object.fromEntries(
    ["commonest", ...measures.flatMap(({ key, falseKey }) => [key, falseKey])].map(meanOf),
  );
  return {
    title: "First and second persons in the treebanks' test splits, from plain text",
    notes: [
      'The share of "I", "we" and "you" zeros found with their person and number; version 1 gives no person.',
      "Commonest: what always guessing the most frequent of those would score if every gap were given.",
      "False: the share of clauses with a subject that get a zero too.",
      "The zeros are derived from the trees by rule. ud-pl-lfg was never learned from.",
      ...leftOut,
    ],
    columns: [
      { key: "treebank", label: "Treebank" },
      { key: "zeros", label: "Zeros" },
      ...measures.map(({ key, label }) => share(key, label)),
      share("commonest", "Commonest"),
      ...measures.map(({ key, falseKey }) => share(falseKey, `False, ${key}`)),
    ],
    rows: [
      ...rows,
      { treebank: "mean", zeros: sum(rows.map(({ zeros }) => zeros as number)), ...means },
    ],
  };
}

const isDroppedSubject: Test = ({ labelled, traits }) =>
  labelled?.pronoun !== undefined && (traits?.includes("subject") ?? false);

function pronounRows(runs: readonly Run[]): Row[] {
  const shown = inText(runs).shown.filter(
    (run) => run.record.config.system === "entity" && scored(run).some(isDroppedSubject),
  );
  if (shown.length === 0) {
    throw new InputError(
      "these runs score no dropped pronouns; `prodrop evaluate mzprt-zh --setting text --out` records one",
    );
  }
  const genres = uniq(scored(shown[0]!).map(({ genre }) => genre)).sort();
  return [...genres, ...(genres.length > 1 ? ["all"] : [])].flatMap((genre) =>
    shown.map((run): Row => {
      const own = scored(run).filter(
        (it) => isDroppedSubject(it) && [it.genre, "all"].includes(genre),
      );
      return {
        ...{
          genre: genre === "all" ? genre : genreName(genre),
          model: modelName(run),
          runIds: run.record.id,
          zeros: own.length,
        },
        found: shareOf(own, ({ found }) => found),
        ...(givesPerson(run) && {
          person: shareOf(own, hasRightPerson),
          ...shareCells("pronoun", own, hasRightPronoun),
        }),
        commonest: commonestShare(own, ({ labelled }) => labelled!.pronoun),
      };
    }),
  );
}

const leftOutOf = (runs: readonly Run[]): string[] =>
  inText(runs.filter(({ predictions }) => predictions.some(isDroppedSubject))).leftOut;

const COMMONEST_NOTE =
  "Commonest: the share of the genre's most frequent pronoun, which is what always guessing it would score if every gap were given.";

/** Of the dropped subjects whose pronoun a corpus gives: found, with the right person, and pronoun. */
export function pronounTable(runs: readonly Run[]): Table {
  return {
    title: "Dropped subjects from plain text, by genre",
    notes: [
      "Each share is of all dropped subjects that the corpus marks.",
      COMMONEST_NOTE,
      INTERVAL_NOTE,
      ...leftOutOf(runs),
    ],
    columns: [
      { key: "genre", label: "Genre" },
      { key: "model", label: "Model" },
      { key: "zeros", label: "Subjects" },
      share("found", "Found"),
      share("person", "Right person"),
      shareWithInterval("pronoun", "Right pronoun"),
      share("commonest", "Commonest"),
      ID_COLUMN,
    ],
    rows: pronounRows(runs),
  };
}

export function pronounFigure(runs: readonly Run[]): Figure {
  const rows = pronounRows(runs).filter(({ pronoun }) => pronoun !== undefined);
  const bars = (series: (row: Row) => string, key: string, own = rows): object[] =>
    own.map((row) => ({
      genre: row.genre,
      series: series(row),
      share: 100 * (row[key] as number),
    }));
  const first = rows.filter(({ runIds }) => runIds === rows[0]!.runIds);
  return barFigure(
    [
      ...bars(({ model }) => `found, ${model}`, "found"),
      ...bars(({ model }) => `right pronoun, ${model}`, "pronoun"),
      ...bars(() => "commonest pronoun", "commonest", first),
    ],
    {
      ...{
        x: "genre",
        y: "share",
        series: "series",
        xLabel: "Genre",
        yLabel: "Dropped subjects (%)",
      },
      title: "Dropped subjects from plain text, by genre",
      notes: [COMMONEST_NOTE, ...leftOutOf(runs)],
    },
  );
}
