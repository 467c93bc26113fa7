import { existsSync } from "node:fs";
import { InputError, unknownName } from "../support/errors.js";
import { CATALOG, knownByName } from "./catalog.js";
import { type Corpus, documentsOf, splitOf } from "./corpus.js";
import { type LoadOptions, readPath } from "./read-path.js";
import { loadSample, SAMPLE_NAMES } from "./sample.js";
import { checkContent, localArchive, notHere } from "./storage.js";

export type { LoadOptions };

async function sample(name: string, { split, language }: LoadOptions): Promise<Corpus> {
  const corpus = await loadSample(name === "sample" && language ? `sample-${language}` : name);
  if (split === undefined) return corpus;
  const documents = documentsOf(corpus, split);
  return { ...corpus, documents, splits: { [splitOf(split)]: documents } };
}

/**
 * Loads a corpus by its name, or from a file, a folder or an archive in any format that prodrop
 * reads. A name comes before a path, so write `./sample` for a folder of that name. It never
 * downloads: `getCorpus` does.
 */
export async function loadCorpus(nameOrPath: string, options: LoadOptions = {}): Promise<Corpus> {
  const { language } = options;
  if (language !== undefined && !/^[a-z]{2,3}$/.test(language)) {
    throw new InputError(
      `invalid language: ${language}. Give a code such as zh, ar, pl, es or ja.`,
    );
  }
  if (SAMPLE_NAMES.includes(nameOrPath)) return sample(nameOrPath, options);
  const known = knownByName(nameOrPath);
  const archive = known && localArchive(known.name);
  if (known && archive) {
    if (language !== undefined && language !== known.language) {
      throw new InputError(`${known.name} is in the language ${known.language}, not ${language}.`);
    }
    const corpus = await readPath(archive, options);
    checkContent(known, corpus.checksum, archive);
    return corpus;
  }
  if (existsSync(nameOrPath)) return readPath(nameOrPath, options);
  if (known) throw notHere(known);
  if (/[./\\]/.test(nameOrPath)) throw new InputError(`${nameOrPath}: no such file or folder`);
  const names = [...CATALOG.map(({ name }) => name), ...SAMPLE_NAMES];
  throw unknownName("corpus, file or folder", nameOrPath, names);
}

/** Lets a library call take a corpus that is loaded already. */
export async function corpusFrom(source: string | Corpus, options: LoadOptions): Promise<Corpus> {
  return typeof source === "string" ? loadCorpus(source, options) : source;
}
