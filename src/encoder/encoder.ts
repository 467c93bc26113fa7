import { join } from "node:path";
import { unknownName } from "../support/errors.js";
import { readJson } from "../support/files.js";
import type { WorkOptions } from "../support/progress.js";
import { type BertConfig, bertConfigSchema, type Precision, PRECISIONS } from "./checkpoint.js";
import { defaultEncoder, findModelFiles, type ModelFiles } from "./model-files.js";
import { loadWordPieces, type WordPieces } from "./word-pieces.js";

/** A pretrained model, described. Its weights are loaded only when something must be encoded. */
export interface Encoder extends ModelFiles {
  readonly config: BertConfig;
  readonly precision: Precision;
  readonly wordPieces: WordPieces;
}

export interface EncoderOptions extends WorkOptions {
  /** A Hugging Face name or a folder. Multilingual BERT by default. */
  readonly encoder?: string;
  /** `int8` is faster and slightly less exact. `fp32` by default. */
  readonly precision?: Precision;
}

// A sweep asks for the same tokenizer dozens of times, and its memory of words is worth keeping.
const tokenizers = new Map<string, WordPieces>();

export async function loadEncoder(options: EncoderOptions = {}): Promise<Encoder> {
  const { encoder = defaultEncoder(), precision = "fp32" } = options;
  if (!PRECISIONS.includes(precision)) throw unknownName("precision", precision, PRECISIONS);
  const files = await findModelFiles(encoder, options);
  const config = await readJson(join(files.folder, "config.json"), bertConfigSchema);
  const wordPieces = tokenizers.get(files.checksum) ?? (await loadWordPieces(files.folder));
  tokenizers.set(files.checksum, wordPieces);
  return { ...files, config, precision, wordPieces };
}
