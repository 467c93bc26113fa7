/**
 * `entity`: one multilingual resolver that joins the two papers' ideas, over frozen BERT.
 *
 * As in Aloraini and Poesio (2020), a network ranks a zero's candidates from BERT's middle layers.
 * As in Crete (Kaczmarek and Marcińczuk 2017), it knows agreement and salience, and chooses a chain
 * rather than a phrase, though here the chains are its own. A zero may also link to an earlier zero,
 * or to nothing. BERT reads plain text with no gap in it, so the same pass serves the detectors.
 */
import type { Document, Entity } from "../document/model.js";
import { plainTextOf, type Reading } from "../document/plain-text.js";
import type { PlainText } from "../document/segmentation.js";
import { openBert } from "../neural/encoder/bert.js";
import { encodeBlocks, type WordBlock } from "../neural/encoder/vectors.js";
import type { Arrays } from "../neural/ops.js";
import { InputError, validate } from "../support/errors.js";
import { startTask, type WorkOptions } from "../support/progress.js";
import { answerOf, type LinkedZero } from "./answers.js";
import { entitiesOf } from "./chains.js";
import { detectionOf } from "./detection.js";
import { type Link, linkZeros } from "./links.js";
import { membersOf } from "./members.js";
import { ENTITY, ENTITY_VERSION, entityOptionsSchema, uses } from "./options.js";
import { openRanker, type Ranking } from "./ranker.js";
import { NO_REFERENT, referentOf, type Sureness } from "./referents.js";
import { checkSystemVersion, encoderOf, readManifest } from "./saved.js";
import { scaledBlock, type Vectors } from "./scaling.js";
import { openTagger } from "./tagger.js";
import { Tagging } from "./tags.js";
import { type Learned, loadLearned, type Setup } from "./weights.js";

/** What was found in a plain text. */
export interface Findings {
  /** Its zeros have their person, number and gender, as far as the model can tell. */
  readonly detection: Reading;
  /** An answer for each of those zeros. */
  readonly zeros: readonly (LinkedZero & { readonly sureness: Sureness })[];
  /** Every chain of two members or more, with or without a zero. */
  readonly entities: readonly Entity[];
}

/** The part of a model that needs no annotation. */
export interface TextReader {
  /** Short texts share the encoder's calls, but no answer depends on another text. */
  readTexts(texts: readonly PlainText[], work: WorkOptions): Promise<Findings[]>;
  readText(text: PlainText, work: WorkOptions): Promise<Findings>;
  /** The same for documents' plain text, through the vector cache. */
  readDocuments(documents: readonly Document[], work: WorkOptions): Promise<Findings[]>;
  /** Unloads the networks, which stay loaded between calls. */
  release(): Promise<void>;
}

/** Links the zeros of readings whose words' vectors are cached. */
export async function linkReadings(
  { rankerShape, options }: Setup,
  rankers: readonly Arrays[],
  readings: readonly Reading[],
  vectors: Vectors,
  work: WorkOptions,
): Promise<Link[][]> {
  const advance = startTask("linking", readings.length, "documents", work);
  const ranker = await openRanker(rankerShape, rankers, options);
  try {
    const links: Link[][] = [];
    for (const reading of readings) {
      const text = ranker.start(reading.text);
      if (reading.document.zeros.length > 0) {
        for (const block of vectors.blocks(reading.text)) await text.keep(block);
      }
      links.push(await linkZeros(reading, text, options));
      await advance();
    }
    return links;
  } finally {
    await ranker.release();
  }
}

/** Loads on first use and stays, since loading takes longer than reading a page. */
function kept<T extends { release(): Promise<void> }>(
  load: () => Promise<T>,
): { get(): Promise<T>; release(): Promise<void> } {
  let loaded: Promise<T> | undefined;
  // What failed to load, on a full disk for instance, is tried again for the next text.
  const forget = (error: unknown): never => {
    loaded = undefined;
    throw error;
  };
  return {
    get: () => (loaded ??= load().catch(forget)),
    async release() {
      const open = loaded;
      loaded = undefined;
      await (await open)?.release();
    },
  };
}

export function readerOf(
  setup: Setup,
  learned: Learned,
  detector: NonNullable<Learned["tagger"]>,
): TextReader {
  const { encoder, layers, options } = setup;
  const bert = kept(() => openBert(encoder, layers.at(-1)!, layers));
  const tagger = kept(() => openTagger(setup.taggerShape, detector.arrays));
  const ranker = kept(() => openRanker(setup.rankerShape, learned.rankers, options));

  const findingsOf = async (tagging: Tagging, ranking: Ranking): Promise<Findings> => {
    const found = detectionOf(tagging, detector.threshold, options);
    const members = new Map(membersOf(found).map((member) => [member.zero, member]));
    const answers = (await linkZeros(found, ranking, options)).map((link, at) => {
      const answer = answerOf(link, { confidence: found.confidence![at]! }, learned.calibrations);
      const best = answer.chosen === null ? undefined : link.best;
      const zero = members.get(found.document.zeros[at])!;
      const referent = uses(options, "referents") ? referentOf(tagging, zero, best) : NO_REFERENT;
      return { answer, antecedent: best?.member, ...referent };
    });
    const zeros = found.document.zeros.map((zero, at) => ({ ...zero, ...answers[at]!.referent }));
    return {
      detection: { ...found, document: { ...found.document, zeros } },
      zeros: answers.map(({ answer, sureness }) => ({ ...answer, sureness })),
      entities: await entitiesOf(found, ranking, answers, options),
    };
  };
  const start = async (
    text: PlainText,
  ): Promise<{ take(block: WordBlock): Promise<void>; finish(): Promise<Findings> }> => {
    const [tagging, ranking] = [new Tagging(text), (await ranker.get()).start(text)];
    return {
      async take(encoded) {
        const block = scaledBlock(encoded, learned.scaling);
        await (await tagger.get()).tag(block, tagging);
        await ranking.keep(block);
      },
      finish: () => findingsOf(tagging, ranking),
    };
  };
  const readTexts: TextReader["readTexts"] = async (texts, work) => {
    const readers = await Promise.all(texts.map(start));
    if (texts.some(({ words }) => words.length > 0)) {
      for await (const [text, block] of encodeBlocks(await bert.get(), setup, texts, work))
        await readers[text]!.take(block);
    }
    const findings: Findings[] = [];
    for (const reader of readers) findings.push(await reader.finish());
    return findings;
  };
  return {
    readTexts,
    readText: async (text, work) => (await readTexts([text], work))[0]!,
    async readDocuments(documents, work) {
      const vectors = await setup.vectorsOf(documents, work);
      const advance = startTask("finding zeros", documents.length, "documents", work);
      const findings: Findings[] = [];
      for (const text of documents.map(plainTextOf)) {
        const reader = await start(text);
        for (const block of vectors.blocks(text)) await reader.take(block);
        findings.push(await reader.finish());
        await advance();
      }
      return findings;
    },
    async release() {
      for (const network of [bert, tagger, ranker]) await network.release();
    },
  };
}

/** The reader of a saved `entity` model. */
export async function loadReader(
  folder: string,
  options: WorkOptions & { encoder?: string },
): Promise<TextReader> {
  const manifest = await readManifest(folder);
  const { run, path } = manifest;
  const { system, layers } = run.config;
  if (system !== "entity") throw cannotRead(system);
  checkSystemVersion(manifest, ENTITY_VERSION);
  const given = validate(entityOptionsSchema, { ...ENTITY, ...run.config.options }, path);
  const encoder = await encoderOf(path, run.encoder!, options);
  const { setup, learned } = await loadLearned(folder, encoder, layers!, given);
  if (!learned.tagger) throw cannotRead(system);
  return readerOf(setup, learned, learned.tagger);
}

export function cannotRead(system: string): InputError {
  return new InputError(`this ${system} model cannot read plain text: it has no detectors`);
}
