import type { Corpus } from "../corpora/corpus.js";
import type { Document } from "../document/model.js";
import { spacedText } from "../document/text.js";
import { isSingleLayer } from "../encoder/layers.js";
import { distinct } from "../support/collections.js";
import { familyKey } from "../figures/pools.js";
import type { Prediction } from "../records/predictions.js";
import type { Run } from "../records/store.js";
import { InputError, unknownName } from "../support/errors.js";
import type { Attempt, Case, Casebook, JoinedRun, JudgedPhrase, Text } from "./casebook.js";
import { diagnose } from "./diagnosis.js";
import { byZeroId, labelRuns, requireFit, requireSameCorpus } from "./identity.js";

export interface JoinOptions {
  /** Every split that the runs were scored on by default. */
  readonly split?: string;
}

/** One zero's predictions, by the index of their run. */
type Answers = Map<number, Prediction>;

type Tried = readonly [id: string, answers: Answers];

function textOf({ id, genre, language, sentences }: Document): Text {
  const words = sentences.map(({ tokens }) => tokens.map(spacedText));
  return { document: id, genre, language, sentences: words };
}

function caseOf(
  document: Document,
  text: number,
  [id, answers]: Tried,
  runs: readonly Run[],
): { zero: Case; attempts: Map<number, Attempt> } {
  const [firstRun, first] = answers.entries().next().value!;
  const { facts, judge } = diagnose(document, first, runs[firstRun]!.record.config.setting);
  const phrases: JudgedPhrase[] = [];
  const known = new Map<string, number>();
  const attempts = new Map<number, Attempt>();
  for (const [run, { split, found, candidates, chosen }] of answers) {
    const scores: (number | null)[] = [];
    const indices = candidates.map((candidate) => {
      const { sentence, start, end, head, gold } = candidate;
      // A phrase can be right by its head in one setting, and wrong by its span in another.
      let key = [sentence, start, end, head, gold].join();
      // Two clusters can stand for one phrase, each with a score of its own.
      while (typeof scores[known.get(key) ?? -1] === "number") key += "+";
      if (!known.has(key)) known.set(key, phrases.push(judge(candidate)) - 1);
      const index = known.get(key)!;
      while (scores.length < index) scores.push(null);
      scores[index] = candidate.score;
      return index;
    });
    attempts.set(run, { split, found, scores, chosen: indices[chosen ?? -1] ?? null });
  }
  return { zero: { id, text, ...facts, phrases }, attempts };
}

/** The zeros of each document that any run tried, in text order. */
function answersByDocument(
  runs: readonly Run[],
  corpus: Corpus,
  keep: (id: string, prediction: Prediction) => boolean,
): [Document, Tried[]][] {
  const documents = new Map(
    corpus.documents.map((it) => [it.id, { document: it, zeros: new Map<string, Answers>() }]),
  );
  for (const [at, { record, predictions }] of runs.entries()) {
    requireSameCorpus(record, corpus);
    for (const [id, prediction] of byZeroId(predictions)) {
      if (!keep(id, prediction)) continue;
      const { document, zeros } = documents.get(prediction.document) ?? {};
      if (!document || !zeros) {
        throw new InputError(
          `${prediction.document} (split ${prediction.split}) of the run ${record.id} is not among ` +
            `the loaded documents of ${corpus.name}. Load the whole corpus, or name a loaded split.`,
        );
      }
      requireFit(record, document, prediction);
      zeros.set(id, (zeros.get(id) ?? new Map()).set(at, prediction));
    }
  }
  const inTextOrder = ([, a]: Tried, [, b]: Tried): number => {
    const [x, y] = [a.values().next().value!, b.values().next().value!];
    return x.sentence - y.sentence || x.position - y.position;
  };
  return [...documents.values()]
    .filter(({ zeros }) => zeros.size > 0)
    .map(({ document, zeros }) => [document, [...zeros].sort(inTextOrder)]);
}

/** Joins runs with the corpus that they were made on, and refuses any other. */
export function joinRuns(
  given: Run | readonly Run[],
  corpus: Corpus,
  { split, only }: JoinOptions & { readonly only?: string } = {},
): Casebook {
  const listed = [given].flat();
  if (listed.length === 0) throw new InputError("there are no runs to analyse");
  if (!listed.every((run) => run?.record && run.predictions) || !corpus?.documents) {
    throw new InputError("expected a run or an array of runs, and then their loaded corpus");
  }
  const runs = [...new Map(listed.map((run) => [run.record.id, run])).values()];
  const splits = distinct(runs.flatMap(({ record }) => Object.keys(record.splits)));
  if (split !== undefined && !splits.includes(split)) {
    throw unknownName("split of these runs", split, splits);
  }
  const keep = (id: string, it: Prediction): boolean =>
    (split === undefined || it.split === split) && (only === undefined || id === only);
  const documents = answersByDocument(runs, corpus, keep);
  const cases = documents.flatMap(([document, zeros], text) =>
    zeros.map((tried) => caseOf(document, text, tried, runs)),
  );
  const { names, warning } = labelRuns(runs);
  return {
    corpus: corpus.name,
    warning,
    texts: documents.map(([document]) => textOf(document)),
    cases: cases.map(({ zero }) => zero),
    runs: runs.map(({ record }, at): JoinedRun => {
      const { system, setting, layers, seed } = record.config;
      return {
        ...{ id: record.id, name: names[at]!, system, setting, scoreKind: record.scoreKind },
        layer: isSingleLayer(layers) ? Number(layers) : null,
        sweep: `${familyKey(record)} ${seed}`,
        attempts: cases.map(({ attempts }) => attempts.get(at) ?? null),
      };
    }),
  };
}

/** A row, or its `id`. */
export type ZeroChoice = string | { readonly id: string };

/** A casebook of one zero, which the first of `runs` must have tried. */
export function joinZero(runs: readonly Run[], corpus: Corpus, zero: ZeroChoice): Casebook {
  const only = typeof zero === "string" ? zero : zero?.id;
  if (only === undefined) throw new InputError("name a zero: a row of errorRows, or its id");
  const book = joinRuns(runs, corpus, { only });
  if (book.runs[0]!.attempts[0]) return book;
  const { id } = runs[0]!.record;
  throw new InputError(`the run ${id} has no zero ${only}. errorRows lists its zeros.`);
}
