/**
 * After Liu, Cui, Yin, Zhang, Wang and Hu (2017), "Generating and exploiting large-scale pseudo
 * training data for zero pronoun resolution". A reader first learns to restore a blanked noun or
 * pronoun from the text before it, and is then adapted to real zeros. It predicts a word, and the
 * nearest candidate with that head is the answer.
 */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { range, sum } from "es-toolkit";
import { z } from "zod";
import { candidatesOf, phrasesOf, windowStart } from "../../document/candidates.js";
import { withoutCoreference } from "../../document/coreference.js";
import type { Document, Phrase, Zero } from "../../document/model.js";
import { dense, startsOf } from "../../neural/differentiable.js";
import { defaultEncoder } from "../../neural/encoder/model-files.js";
import type { NamedEntry } from "../../neural/initialisers.js";
import type { Matrix } from "../../neural/kernels.js";
import { biLstm, biLstmWeights } from "../../neural/lstm.js";
import { readTensors } from "../../neural/safetensors.js";
import { softmax } from "../../neural/softmax.js";
import type { JsonObject } from "../../support/hash.js";
import {
  type Example,
  type Model,
  type Problem,
  type Resolver,
  settleOptions,
} from "../resolver.js";
import { WEIGHTS_FILE } from "./ranker.js";
import {
  type Batch,
  FEATURE_COUNT,
  type Network,
  recurrentOptionsSchema,
  recurrentRanker,
  scorerWeights,
  type Sequences,
  type Text,
  tokensOf,
  TRAINING_DEFAULTS,
  WORD_UNITS,
  WORDS_EACH_SIDE,
} from "./recurrent.js";

const NAME = "liu-2017";

const schema = recurrentOptionsSchema.extend({
  /** Over the pseudo data, before the `epochs` over real zeros. */
  pseudoEpochs: z.int().nonnegative(),
  /** Whether the attention also reads Chen and Ng's features, which the paper's does not. */
  features: z.boolean(),
});

type Options = z.infer<typeof schema>;

const headWord = ({ sentences }: Document, { sentence, head }: Phrase): string =>
  sentences[sentence]!.tokens[head]!.form.toLowerCase();

const headWords = ({ document, candidates }: Problem): string[] =>
  candidates.map((candidate) => headWord(document, candidate));

/** Its zero stands in place of the word at its position, and not before it. */
type Cloze = Example & { readonly blanked: true };

/** One for each phrase whose head word also heads a candidate before it. No label is read. */
export function clozesOf(labelled: Document): Cloze[] {
  const document = withoutCoreference(labelled);
  const phrases = document.sentences.flatMap((_, sentence) => phrasesOf(document, sentence));
  return phrases.flatMap((phrase) => {
    const { sentence, head: position, role } = phrase;
    const zero: Zero = { sentence, position, role, marking: "leaf" };
    const problem = { document, zero, candidates: candidatesOf(document, zero) };
    const gold = headWords(problem).map((word) => word === headWord(document, phrase));
    return gold.includes(true) ? [{ ...problem, gold, blanked: true }] : [];
  });
}

/** The reader learns words, so any candidate with an antecedent's head is right. */
function byWord(example: Example): Example {
  const words = headWords(example);
  const right = words.filter((_, at) => example.gold[at]);
  return { ...example, gold: words.map((word) => right.includes(word)) };
}

/** The sentences of the window, as far as the gap. */
function passageOf(problem: Problem): Text[] {
  const { sentence, position } = problem.zero;
  const earlier = range(windowStart(problem.document, sentence), sentence);
  return [
    ...earlier.map((at) => tokensOf(problem, at)),
    tokensOf(problem, sentence).slice(0, position),
  ];
}

/** The words around the gap, with a blank between them. */
export function queryOf(problem: Problem): Text {
  const [tokens, gap] = [tokensOf(problem, problem.zero.sentence), problem.zero.position];
  const after = tokens.slice("blanked" in problem ? gap + 1 : gap).slice(0, WORDS_EACH_SIDE);
  return [...tokens.slice(0, gap).slice(-WORDS_EACH_SIDE), undefined, ...after];
}

/** [pairs, 1]: the attention that the query pays to each candidate's head in the passage. */
function attention(batch: Batch, withFeatures: boolean): Matrix {
  const read = (name: string, textOf: (problem: Problem) => Text): Sequences => {
    const { rows, lengths } = batch.words((problem) => [textOf(problem)]);
    const project = (layer: string): Matrix => dense(batch.pass, layer, rows);
    return { rows: biLstm(batch.pass, name, lengths, project), lengths };
  };
  const passages = read("passage", (problem) => passageOf(problem).flat());
  const heads = startsOf(passages.lengths).flatMap((first, at) => {
    const problem = batch.problems[at]!;
    const starts = startsOf(passageOf(problem).map(({ length }) => length));
    return problem.candidates.map(
      ({ sentence, head }) => first + starts.at(sentence - problem.zero.sentence - 1)! + head,
    );
  });
  const queries = batch.repeat(batch.pool(read("query", queryOf)));
  const parts = [batch.pick(passages.rows, heads), queries];
  return batch.score("attention", batch.join(withFeatures ? [...parts, batch.features()] : parts));
}

/** Each candidate gets the log probability of its head word. Of equals, the nearest wins. */
export function wordScores(problem: Problem, logits: readonly number[]): number[] {
  const [words, shares] = [headWords(problem), softmax(logits)];
  const shareOf = (word: string): number => sum(shares.filter((_, at) => words[at] === word));
  return words.map((word) => Math.log(shareOf(word) + Number.MIN_VALUE));
}

function readerOf({ units, features }: Options): Network {
  return {
    weights: (random) => [
      ...["passage", "query"].flatMap((name) => biLstmWeights(name, WORD_UNITS, units, random)),
      ...scorerWeights(
        "attention",
        [4 * units + (features ? FEATURE_COUNT : 0), 2 * units, 1],
        random,
      ),
    ],
    scores(batch) {
      const logits = attention(batch, features);
      // In training, the loss `any` does the sum over a word's candidates.
      if (batch.pass.dropout) return logits;
      const flat = Array.from(logits.dataSync());
      const scores = batch.problems.flatMap((problem) =>
        wordScores(problem, flat.splice(0, problem.candidates.length)),
      );
      return batch.pass.tensorFlow.tf.tensor2d(scores, logits.shape);
    },
  };
}

async function weightsOf(model: Model): Promise<NamedEntry[]> {
  const folder = await mkdtemp(join(tmpdir(), "prodrop-"));
  try {
    await model.save!(folder);
    return [...(await readTensors(join(folder, WEIGHTS_FILE)))];
  } finally {
    await rm(folder, { recursive: true });
  }
}

export function liu2017(given: JsonObject): Resolver {
  const own = { units: 32, pseudoEpochs: 1, features: false, embeddings: defaultEncoder() };
  const settled = settleOptions(NAME, schema, { ...TRAINING_DEFAULTS, ...own }, given);
  const { options } = settled;
  const reader = readerOf(options);
  const onPseudoData = { ...settled, options: { ...options, epochs: options.pseudoEpochs } };
  return {
    ...recurrentRanker(NAME, settled, reader),
    async train(data, context) {
      const clozes = options.pseudoEpochs > 0 ? data.documents.flatMap(clozesOf) : [];
      const pretrainer = recurrentRanker(`${NAME}-pseudo`, onPseudoData, reader);
      const first = clozes[0] && (await pretrainer.train({ ...data, train: clozes }, context));
      const adapter = recurrentRanker(NAME, settled, {
        ...reader,
        trained: first && (await weightsOf(first)),
      });
      const model = await adapter.train({ ...data, train: data.train.map(byWord) }, context);
      const pseudoDevF1 = first?.training!.epochs.map(({ devF1 }) => devF1) ?? [];
      return {
        ...model,
        details: { ...model.details, pseudoExamples: clozes.length, pseudoDevF1 },
        // The first step's checkpoint stays to the end, since the second can be stopped too.
        dispose: () => [first, model].forEach((step) => step?.dispose?.()),
      };
    },
  };
}
