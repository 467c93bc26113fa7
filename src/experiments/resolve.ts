/** Plain text in, its zeros out, with a saved model. */
import { stat } from "node:fs/promises";
import { join, resolve as absolute } from "node:path";
import { segmentText } from "../document/segmentation.js";
import { checkLanguageCode } from "../languages/codes.js";
import type { TextReader } from "../resolvers/resolver.js";
import { InputError } from "../support/errors.js";
import { warn, type WorkOptions } from "../support/progress.js";
import { LONGEST_TEXT, tooLong } from "../text/input.js";
import { type Resolution, resolutionOf } from "../text/resolution.js";
import { loadModel, MANIFEST, readerOf, SHIPPED_MODEL } from "./saved-model.js";

export interface ResolveOptions extends WorkOptions {
  /** An ISO 639-1 code. It chooses the abbreviations that end no sentence; the model needs none. */
  readonly language?: string;
  /** A folder that `train --system entity` wrote. The shipped model by default. */
  readonly model?: string;
  /** Where that model's encoder lies, if not in the cache. */
  readonly encoder?: string;
}

const TRAINED_LANGUAGES = ["ar", "en", "es", "ja", "pl", "zh"];

/** The latest model stays loaded, so that a notebook's next sentence is answered at once. */
let loaded: { key: string; reader: TextReader } | undefined;
/** Calls take turns, since one must not unload the model that another is using. */
let queue: Promise<unknown> = Promise.resolve();

async function readerFor(options: ResolveOptions): Promise<TextReader> {
  const { model = SHIPPED_MODEL, encoder } = options;
  const written = (await stat(join(model, MANIFEST)).catch(() => undefined))?.mtimeMs;
  const key = JSON.stringify([absolute(model), written, encoder]);
  if (loaded?.key !== key) {
    const reader = readerOf(await loadModel(model, options));
    await loaded?.reader.release();
    loaded = { key, reader };
  }
  return loaded.reader;
}

/** Finds the zeros of a plain text, links them, and fills them in. The text is stored nowhere. */
export async function resolve(text: string, options: ResolveOptions = {}): Promise<Resolution> {
  const { language, model } = options;
  if (typeof text !== "string") throw new InputError("resolve takes the text as a string");
  if (text.length > LONGEST_TEXT) throw tooLong("the text");
  checkLanguageCode(language);
  if (language && model === undefined && !TRAINED_LANGUAGES.includes(language)) {
    warn(options, `the model has not seen ${language}, only ${TRAINED_LANGUAGES.join(", ")}`);
  }
  const reading = queue.then(async () =>
    (await readerFor(options)).readText(segmentText(text, language), options),
  );
  queue = reading.catch(() => undefined);
  return resolutionOf(await reading, language);
}
