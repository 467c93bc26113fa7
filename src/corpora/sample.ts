import { readFile } from "node:fs/promises";
import { readTypedNotation } from "../formats/notation.js";
import { unknownName } from "../support/errors.js";
import { packagePath } from "../support/paths.js";
import type { Corpus } from "./corpus.js";
import { corpusOf } from "./from-notation.js";

const LANGUAGES = ["zh", "ar", "pl", "es"];

/** The whole embedded sample, and each of its languages alone. */
export const SAMPLE_NAMES: readonly string[] = [
  "sample",
  ...LANGUAGES.map((language) => `sample-${language}`),
];

/** The model-written, model-labelled sample in data/sample. */
export async function loadSample(name = "sample"): Promise<Corpus> {
  if (!SAMPLE_NAMES.includes(name)) throw unknownName("sample", name, SAMPLE_NAMES);
  const files = LANGUAGES.filter((language) => name === "sample" || name === `sample-${language}`);
  const entries = await Promise.all(
    files.map(async (language) => {
      const file = `${language}.txt`;
      const text = await readFile(packagePath("data", "sample", file), "utf8");
      return readTypedNotation(text, { id: file });
    }),
  );
  return { ...corpusOf(name, entries.flat()), demonstration: true };
}
