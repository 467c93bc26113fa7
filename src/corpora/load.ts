import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Document } from "../document/model.js";
import { readAncora } from "../formats/ancora.js";
import { decodeText } from "../formats/decode.js";
import { unknownName } from "../support/errors.js";
import { warn, type WorkOptions } from "../support/progress.js";
import { readArchive } from "./archives.js";
import { contentHash, corpusChecksum } from "./checksum.js";
import type { Corpus, Split } from "./corpus.js";

export async function loadCorpus(name: string, options: WorkOptions = {}): Promise<Corpus> {
  if (name !== "ancora-es") throw unknownName("corpus", name, ["ancora-es"]);
  const archive = join(process.env.PRODROP_MIRROR ?? ".", `${name}.tar.gz`);
  const entries = await readArchive(archive, "tar", (path) => path.endsWith(".tbf.xml"));
  const documents: Document[] = [];
  const splits: Record<Split, Document[]> = { train: [], dev: [], test: [] };
  const rows: string[][] = [];
  for (const { path, bytes } of entries.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const [genre, file] = path.split("/").slice(-2) as [string, string];
    const id = file.replace(".tbf.xml", "");
    const bucket = BigInt(`0x${createHash("sha1").update(file).digest("hex")}`) % 10n;
    const split = bucket === 1n ? "dev" : bucket === 2n ? "test" : "train";
    const text = decodeText(bytes!, path);
    rows.push([genre, id, split, contentHash(text)]);
    const report = (message: string): void => warn(options, message);
    const read = readAncora(text, { file: path, id, genre, language: "es", warn: report });
    documents.push(...read);
    splits[split].push(...read);
  }
  return { name, checksum: corpusChecksum(rows), demonstration: false, documents, splits };
}
