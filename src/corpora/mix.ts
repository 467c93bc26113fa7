/** Samples of many corpora as one. The shipped models learn from `mix`, whose genres are its sources. */
import { sum } from "es-toolkit";
import type { Document, Zero } from "../document/model.js";
import { isFiniteVerb } from "../document/morphology.js";
import { sha256, sha256OfValue } from "../support/hash.js";
import { documentsAndSplits, type Member } from "./assemble.js";
import { CATALOG } from "./catalog.js";
import { type Corpus, SPLITS } from "./corpus.js";

type Budget = readonly [train: number, dev: number];

const WHOLE: Budget = [Infinity, Infinity];

/** Words taken from each source. Encoding is most of a rebuild's time, and these bound it. */
const BUDGETS: Readonly<Record<string, Budget>> = {
  written: WHOLE,
  "ancora-es": WHOLE,
  "wac-ja": WHOLE,
  "jcre3-ja": [20_000, 2_000],
  "korkor-hu": WHOLE,
  "ecmt-ko": [3_000, 0],
  "rucor-ru": [4_000, 0],
  "litbank-en": [3_000, 0],
};
const TREEBANK: Budget = [6_000, 1_200];

const TREEBANKS = CATALOG.filter(({ name, use }) => name.startsWith("ud-") && use === "train");

/** The corpora that must be fetched for it. */
export const MIX_SOURCES: readonly string[] = [
  ...Object.keys(BUDGETS).filter((name) => name !== "written"),
  ...TREEBANKS.map(({ name }) => name),
];

/** In the order of their ids' hashes, so that a larger budget takes the same documents and more. */
export function sampleOf(documents: readonly Document[], words: number): Document[] {
  const hashes = new Map(documents.map((document) => [document, sha256(document.id)]));
  let taken = 0;
  return documents
    .toSorted((a, b) => (hashes.get(a)! < hashes.get(b)! ? -1 : 1))
    .filter(({ sentences }) => {
      const hasRoom = taken < words;
      taken += sum(sentences.map(({ tokens }) => tokens.length));
      return hasRoom;
    });
}

/** KorKor also marks possessors, objects and the subjects of infinitives, which no other source does. */
function withFiniteSubjects(document: Document): Document {
  const isKept = ({ sentence, predicate, role }: Zero): boolean =>
    role === "subject" && isFiniteVerb(document.sentences[sentence]!.tokens[predicate!]!);
  const zeros = document.zeros.filter(isKept);
  const entities = document.entities.map((entity) => ({
    ...entity,
    zeros: entity.zeros.map((zero) => zeros.indexOf(document.zeros[zero]!)).filter((at) => at >= 0),
  }));
  return { ...document, zeros, entities };
}

/** As people type in chat, and as `resolve` reads text in capitals: names have no capital. */
function withLowerCaseNames(document: Document): Document[] {
  let changed = false;
  const sentences = document.sentences.map((sentence) => ({
    ...sentence,
    tokens: sentence.tokens.map((token, at) => {
      const opens = at === 0 || /^[¿¡:"«„“—]$/.test(sentence.tokens[at - 1]!.form);
      if (opens || token.form === token.form.toLowerCase()) return token;
      changed = true;
      return { ...token, form: token.form.toLowerCase() };
    }),
  }));
  return changed ? [{ ...document, id: `${document.id}-lower`, sentences }] : [];
}

function adapted(name: string, documents: readonly Document[]): readonly Document[] {
  if (name === "korkor-hu") return documents.map(withFiniteSubjects);
  if (name !== "written") return documents;
  return [...documents, ...documents.filter((_, at) => at % 4 === 0).flatMap(withLowerCaseNames)];
}

type Loader = (name: string) => Promise<Corpus>;

async function sampled(
  name: string,
  sources: readonly string[],
  load: Loader,
  take: (corpus: Corpus, name: string) => Corpus["splits"],
): Promise<Corpus> {
  const members: Member[] = [];
  const checksums: string[] = [];
  for (const source of sources) {
    const corpus = await load(source);
    const taken = take(corpus, source);
    checksums.push(corpus.checksum);
    for (const split of SPLITS) {
      for (const document of taken[split] ?? []) {
        members.push({
          split,
          document: { ...document, id: `${source}/${document.id}`, genre: source },
        });
      }
    }
  }
  return {
    name,
    checksum: sha256OfValue([checksums, members.map(({ document }) => document.id)]),
    demonstration: false,
    ...documentsAndSplits(members),
    splitRule: "samples of each source's own splits",
  };
}

export function loadMix(load: Loader): Promise<Corpus> {
  return sampled("mix", ["written", ...MIX_SOURCES], load, ({ splits, documents }, name) => {
    const [train, dev] = BUDGETS[name] ?? TREEBANK;
    return {
      train: adapted(name, sampleOf(splits.train ?? documents, train)),
      dev: adapted(name, sampleOf(splits.dev ?? [], dev)),
    };
  });
}

/** The treebanks that mark person, and the words taken from the test split of each. */
export const UD_SAMPLE_SOURCES: readonly string[] = CATALOG.filter(
  ({ name, marks }) => name.startsWith("ud-") && marks?.person,
).map(({ name }) => name);
const UD_SAMPLE_WORDS = 2_500;

/** `ud-sample`: a test set for finding zeros and their person. Its genres are its treebanks. */
export async function loadUdSample(load: Loader): Promise<Corpus> {
  return sampled("ud-sample", UD_SAMPLE_SOURCES, load, ({ splits }) => ({
    test: sampleOf(splits.test!, UD_SAMPLE_WORDS),
  }));
}
