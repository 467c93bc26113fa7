/** Finds an encoder's files: in a folder, in the cache, or on the Hugging Face Hub. */
import { existsSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { download, DownloadError } from "../support/download.js";
import { InputError } from "../support/errors.js";
import { readJson, writeJson } from "../support/files.js";
import { sha256, sha256OfFile, sha256OfValue } from "../support/hash.js";
import { cachePath } from "../support/paths.js";
import type { WorkOptions } from "../support/progress.js";

export const DEFAULT_ENCODER = "google-bert/bert-base-multilingual-cased";

export const WEIGHTS_FILE = "model.safetensors";
const FILES = ["config.json", "tokenizer.json", WEIGHTS_FILE];

/** The weights on `main` with which the committed results were made. */
const KNOWN_WEIGHTS = new Map([
  [DEFAULT_ENCODER, "876f584f15ebf14887dec17539c114bb99a032e96b9e72507a51c41e205337fc"],
]);

export interface ModelFiles {
  /** The Hub name, or the folder's base name. */
  readonly name: string;
  readonly folder: string;
  /** Covers the weights, the configuration and the tokenizer. */
  readonly checksum: string;
}

/** The encoder to use where none is named: `PRODROP_ENCODER`, or multilingual BERT. */
export function defaultEncoder(): string {
  return process.env.PRODROP_ENCODER || DEFAULT_ENCODER;
}

function hubFolder(name: string): string {
  return cachePath("models", name.replace("/", "--"));
}

export function isPresent(nameOrFolder: string): boolean {
  const folder = existsSync(nameOrFolder) ? nameOrFolder : hubFolder(nameOrFolder);
  return FILES.every((file) => existsSync(join(folder, file)));
}

/** Hashing 700 MB takes a second or more, so the hash is kept until the file changes. */
async function rememberedHash(path: string): Promise<string> {
  const { size, mtimeMs } = await stat(path);
  const memo = cachePath("hashes", `${sha256(`${await realpath(path)} ${size} ${mtimeMs}`)}.json`);
  const known = await readJson(memo, z.string().length(64)).catch(() => undefined);
  if (known) return known;
  const hash = await sha256OfFile(path);
  await writeJson(memo, hash);
  return hash;
}

async function downloadFile(name: string, file: string, work: WorkOptions): Promise<void> {
  const { HF_ENDPOINT, HF_TOKEN, HF_HUB_DOWNLOAD_TIMEOUT } = process.env;
  const endpoint = (HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  try {
    await download(`${endpoint}/${name}/resolve/main/${file}`, join(hubFolder(name), file), {
      ...work,
      headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {},
      timeoutSeconds: Number(HF_HUB_DOWNLOAD_TIMEOUT) || undefined,
      sha256: file === WEIGHTS_FILE ? KNOWN_WEIGHTS.get(name) : undefined,
    });
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    const advice = [401, 403, 404].includes(error.status ?? 0)
      ? "Check the name, and set HF_TOKEN if the model is private."
      : "Try again with a network connection, or set HF_ENDPOINT to a mirror.";
    throw new InputError(
      `${error.message}. ${advice} You can also put ${FILES.join(", ")} in a folder and set ` +
        "PRODROP_ENCODER to it.",
    );
  }
}

export async function findModelFiles(
  nameOrFolder: string,
  work: WorkOptions = {},
): Promise<ModelFiles> {
  const isFolder = existsSync(nameOrFolder);
  if (!isFolder && !/^(\w[\w.-]*\/)?\w[\w.-]*$/.test(nameOrFolder)) {
    throw new InputError(`invalid encoder: ${nameOrFolder} is neither a folder nor a Hub name`);
  }
  const folder = isFolder ? resolve(nameOrFolder) : hubFolder(nameOrFolder);
  const hashes: string[] = [];
  for (const file of FILES) {
    if (!existsSync(join(folder, file))) {
      if (isFolder) throw new InputError(`${nameOrFolder}: an encoder's folder must hold ${file}`);
      await downloadFile(nameOrFolder, file, work);
    }
    hashes.push(await rememberedHash(join(folder, file)));
  }
  const expected = isFolder ? undefined : KNOWN_WEIGHTS.get(nameOrFolder);
  if (expected && !hashes.includes(expected)) {
    throw new InputError(`${join(folder, WEIGHTS_FILE)} is damaged. Delete it to fetch it again.`);
  }
  const name = isFolder ? basename(folder) : nameOrFolder;
  return { name, folder, checksum: sha256OfValue(hashes) };
}
