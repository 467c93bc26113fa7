/** Trains the ranker on documents' zeros, and on a sample of their overt mentions. */
import { entitiesOfZero, isAnaphoric, marksOf, matchesMention } from "../document/coreference.js";
import type { Constituent, Document, Entity, Phrase, Zero } from "../document/model.js";
import type { Reading } from "../document/plain-text.js";
import { isSubject } from "../document/syntax.js";
import type { RunRecord } from "../evaluation/record.js";
import { NetworkTrainer } from "../neural/ops-training.js";
import { type Arrays, initialArrays, layersFeed } from "../neural/ops.js";
import type { NamedArray } from "../neural/safetensors.js";
import { choiceLoss } from "../neural/softmax.js";
import type { TensorFlow } from "../neural/tensorflow.js";
import { trainEpochs } from "../neural/training.js";
import { groupBy, memoize } from "../support/collections.js";
import type { WorkOptions } from "../support/progress.js";
import type { Random } from "../support/random.js";
import { isInner, type Member, membersOf, zeroMember } from "./members.js";
import { type EntityOptions, uses } from "./options.js";
import { type Pair, pairsOf } from "./pairs.js";
import { bothStages, pairFeeds, type RankerShape, rankerShapes, wordsOf } from "./ranker.js";
import type { Vectors } from "./scaling.js";
import { ZERO_ROLES } from "./tags.js";

// Which links are right, by a labelled reading's entities. Only training and calibration ask.

interface Labels {
  corefer(a: Member, b: Member): boolean;
  /** Whether its entity has an earlier overt mention. */
  isAnaphoric(member: Member): boolean;
}

export const labelsOf: (reading: Reading) => Labels = memoize((reading: Reading): Labels => {
  const { document } = reading;
  const zeroIndex = new Map<Zero, number>(document.zeros.map((zero, index) => [zero, index]));
  const mentions = groupBy(
    document.entities.flatMap((entity) => entity.mentions.map((mention) => ({ mention, entity }))),
    ({ mention }) => mention.sentence,
  );
  const entities = membersOf(reading).map(({ phrase, zero, sentence }): readonly Entity[] => {
    if (zero) return entitiesOfZero(document, zeroIndex.get(zero)!);
    return (mentions.get(sentence) ?? [])
      .filter(({ mention }) => matchesMention(document, phrase!, mention))
      .map(({ entity }) => entity);
  });
  const anaphoric = membersOf(reading).map(({ phrase, zero, index }) => {
    if (zero) return isAnaphoric(document, zeroIndex.get(zero)!);
    return entities[index]!.some(({ mentions: [first] }) =>
      first!.sentence === phrase!.sentence
        ? first!.start <= phrase!.start && !matchesMention(document, phrase!, first!)
        : first!.sentence < phrase!.sentence,
    );
  });
  return {
    corefer: (a, b) => entities[a.index]!.some((entity) => entities[b.index]!.includes(entity)),
    isAnaphoric: ({ index }) => anaphoric[index]!,
  };
});

/** A link to a zero is right only where following it ends rightly: in a mention, or in none. */
export function isRightLink(labels: Labels, anaphor: Member, antecedent: Member): boolean {
  const anaphoric = labels.isAnaphoric(anaphor);
  if (antecedent === anaphor) return !anaphoric;
  if (!labels.corefer(anaphor, antecedent)) return false;
  return antecedent.zero ? labels.isAnaphoric(antecedent) === anaphoric : anaphoric;
}

// Predicates whose subject or object is spoken, as extra training. They outnumber the
// zeros, and they teach the same thing: which phrase a predicate takes. They have no pair features.

interface FilledSlot {
  /** A zero at the predicate, as if the argument had been dropped. */
  readonly slot: Member;
  readonly argument: Member;
}

function verbInTree(node: Constituent | undefined, phrase: Phrase): number | undefined {
  const inner = node?.children.find(({ start, end }) => start <= phrase.start && phrase.end <= end);
  if (!inner) return undefined;
  const isPhrase =
    inner.category === "nominal" && inner.end - inner.start === phrase.end - phrase.start;
  if (!isPhrase) return verbInTree(inner, phrase);
  return node!.children.find(({ category }) => category === "verbal")?.start;
}

function governorOf({ sentences }: Document, phrase: Phrase): number | undefined {
  const { tree, tokens } = sentences[phrase.sentence]!;
  return tree ? verbInTree(tree, phrase) : tokens[phrase.head]!.dependency?.head;
}

/** Only arguments before their predicate count, since only there could an antecedent stand. */
const filledSlotsOf: (reading: Reading) => readonly FilledSlot[] = memoize((reading: Reading) => {
  const members = membersOf(reading);
  return members.flatMap((argument): FilledSlot[] => {
    const { phrase, sentence } = argument;
    const role = isSubject(argument) ? "subject" : ZERO_ROLES.find((it) => it === argument.role);
    const verb = phrase && role && governorOf(reading.document, phrase);
    if (verb === undefined || verb < phrase!.end) return [];
    const zero: Zero = {
      sentence,
      position: verb,
      predicate: verb,
      marking: "verb",
      role: role!,
    };
    let index = argument.index;
    const isBefore = (it?: Member): boolean =>
      it?.sentence === sentence && (it.phrase?.end ?? it.zero!.position) <= verb;
    while (isBefore(members[index])) index++;
    return [{ slot: zeroMember(reading, zero, index), argument }];
  });
});

interface RankerTraining extends WorkOptions {
  readonly tensorFlow: TensorFlow;
  readonly vectors: Vectors;
  readonly shape: RankerShape;
  readonly options: EntityOptions;
  readonly random: Random;
  /** Where its checkpoints lie in the cache. */
  readonly key: string;
  /** Weights to go on from. */
  readonly start?: Arrays;
  devF1(arrays: Arrays): Promise<number>;
}

/** One document: as its corpus gives it, and as the detectors read it. A step takes one of them. */
interface Views {
  readonly given: Reading;
  readonly detected?: Reading;
}

interface Question {
  readonly pairs: readonly Pair[];
  readonly right: readonly boolean[];
  readonly weight: number;
}

/** Overt anaphors teach the chains, and what kind of phrase is referred to. Zeros matter more. */
const OVERT = { share: 0.4, most: 50, weight: 0.5 };
/** How often a step sees a document as the tagger reads it. */
const DETECTED_SHARE = 0.6;

const SLOTS = { perZero: 1, candidates: 16, weight: 0.5 };

function anaphorsOf(reading: Reading, { options, random }: RankerTraining): Member[] {
  const { links, chains } = marksOf(reading.document);
  const isUndecided = ({ sentence, predicate }: Zero): boolean =>
    reading.document.undecided?.some(
      (it) => it.sentence === sentence && it.position === predicate,
    ) ?? false;
  const members = membersOf(reading);
  const zeros = members.filter(({ zero }) => links && zero && !isUndecided(zero));
  const labels = labelsOf(reading);
  const answerable = uses(options, "no-antecedent") ? zeros : zeros.filter(labels.isAnaphoric);
  if (!chains || !uses(options, "chains")) return answerable;
  // A pronoun without a label is more often overlooked than without an antecedent.
  const pronouns = members.filter((it) => it.kind === "pronoun" && labels.isAnaphoric(it));
  const inner = members.filter(isInner);
  const others = members.filter((it) => it.phrase && it.kind !== "pronoun" && !isInner(it));
  const count = Math.min(OVERT.most, Math.ceil(OVERT.share * others.length));
  return [...answerable, ...pronouns, ...inner, ...random.shuffled(others).slice(0, count)];
}

function questionsOf(reading: Reading, training: RankerTraining): Question[] {
  const { options, random } = training;
  const labels = labelsOf(reading);
  const linked = anaphorsOf(reading, training).map((anaphor) => {
    const pairs = pairsOf(reading, anaphor, options);
    const right = pairs.map(({ antecedent }) => isRightLink(labels, anaphor, antecedent));
    return { pairs, right, weight: anaphor.zero ? 1 : OVERT.weight };
  });
  const slots = uses(options, "filled-slots") ? filledSlotsOf(reading) : [];
  const count = SLOTS.perZero * reading.document.zeros.length;
  const filled = random
    .shuffled(slots)
    .slice(0, count)
    .map(({ slot, argument }) => {
      const pairs = pairsOf(reading, slot, options)
        .filter(({ antecedent }) => antecedent.phrase)
        .slice(0, SLOTS.candidates)
        .map((pair) => ({ ...pair, isBare: true }));
      const right = pairs.map(
        ({ antecedent: it }) => it === argument || labels.corefer(argument, it),
      );
      return { pairs, right, weight: SLOTS.weight };
    });
  return [...linked, ...filled].filter(({ right }) => right.includes(true));
}

function step(
  trainer: NetworkTrainer<"scores">,
  batch: readonly Views[],
  training: RankerTraining,
): number {
  const { vectors, shape, options, random } = training;
  const questions: Question[] = [];
  const rowsOf = new Map<Member, number[]>();
  let rowCount = 0;
  const selections = batch.map(({ given, detected }) => {
    const reading = detected && random.next() < DETECTED_SHARE ? detected : given;
    const own = questionsOf(reading, training);
    questions.push(...own);
    const rows = new Map<number, number>();
    const rowOf = (word: number): number => rows.get(word) ?? rows.set(word, rowCount++).get(word)!;
    const place = (member: Member): unknown =>
      rowsOf.has(member) || rowsOf.set(member, wordsOf(member, reading.text, options).map(rowOf));
    for (const { pairs } of own) {
      place(pairs[0]!.anaphor);
      for (const { antecedent } of pairs) place(antecedent);
    }
    return { text: reading.text, words: [...rows.keys()] };
  });
  if (questions.length === 0) return 0;

  const feeds = {
    ...layersFeed(vectors.read(selections), shape),
    ...pairFeeds(
      questions.flatMap(({ pairs }) => pairs),
      (member) => rowsOf.get(member)!,
      options,
    ),
  };
  let [loss, offset] = [0, 0];
  trainer.step(feeds, {
    scores(scores) {
      const gradient = new Float32Array(scores.length);
      for (const { right, weight } of questions) {
        const columns = [offset, (offset += right.length)] as const;
        loss += choiceLoss(scores, columns, (option) => right[option]!, gradient, weight);
      }
      return gradient;
    },
  });
  return loss;
}

export async function trainRanker(
  documents: readonly Views[],
  training: RankerTraining,
): Promise<{ best: Arrays } & NonNullable<RunRecord["training"]>> {
  const { tensorFlow, shape, options, random } = training;
  const steps = options.epochs * Math.ceil(documents.length / options.batchSize);
  const schedule = { ...training, ...options, steps, task: "training entity" };
  const start = training.start ?? initialArrays(rankerShapes(shape), random);
  const trainer = new NetworkTrainer(tensorFlow, bothStages(shape), start, schedule);
  try {
    const learner = {
      step: (batch: readonly Views[]): number => step(trainer, batch, training),
      devF1: (): Promise<number> => training.devF1(trainer.snapshot()),
      snapshot: (): Map<string, NamedArray> => trainer.snapshot(),
    };
    return await trainEpochs(
      learner,
      documents,
      schedule,
      trainer.checkpoints(training.key, training),
    );
  } finally {
    trainer.dispose();
  }
}
