import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";
import { Header } from "tar";
import { loadCorpus } from "../../src/corpora/load.js";
import { ROOT, scratch } from "./environment.js";

export const ONTONOTES = join(ROOT, "test/fixtures/ontonotes");

/** A CorefUD document with one anaphoric zero. */
export const conllu = (id) =>
  [
    `# newdoc id = ${id}`,
    "# global.Entity = eid-etype-head-other",
    `# sent_id = ${id}-1`,
    "1\tInés\tInés\tPROPN\t_\t_\t2\tnsubj\t_\tEntity=(e1--1)",
    "2\tllegó\tllegar\tVERB\t_\t_\t0\troot\t_\t_",
    "",
    `# sent_id = ${id}-2`,
    "0.1\t_\t_\tPRON\t_\t_\t_\t_\t1:nsubj\tEntity=(e1--1)",
    "1\tComió\tcomer\tVERB\t_\t_\t0\troot\t_\t_",
    "\n",
  ].join("\n");

/** A scratch folder that holds these files. */
export function folderOf(files) {
  const folder = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const fileOf = (name, content) => join(folderOf({ [name]: content }), name);

/** A .tar.gz with any entry names. A content of `{ target }` is a symbolic link. */
export function tarOf(files) {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const body = Buffer.from(content.target ? "" : content);
    const kind = content.target
      ? { type: "SymbolicLink", linkpath: content.target }
      : { type: "File" };
    const header = new Header({ path, size: body.length, mode: 0o644, ...kind });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** A .zip with any entry names, in UTF-8 but not flagged so, as macOS writes them. */
export function zipOf(files) {
  const numbers = (size, ...values) =>
    Buffer.concat(
      values.map((value) => Buffer.from(Uint32Array.of(value).buffer).subarray(0, size)),
    );
  const [entries, index] = [[], []];
  for (const [path, content] of Object.entries(files)) {
    const [name, body] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(body);
    const shared = [
      numbers(2, 20, 0, 8, 0, 33),
      numbers(4, crc32(body), packed.length, body.length),
      numbers(2, name.length, 0),
    ];
    const place = [numbers(2, 0, 0, 0), numbers(4, 0, Buffer.concat(entries).length)];
    index.push(numbers(4, 0x02014b50), numbers(2, 20), ...shared, ...place, name);
    entries.push(numbers(4, 0x04034b50), ...shared, name, packed);
  }
  const [data, directory] = [Buffer.concat(entries), Buffer.concat(index)];
  const count = Object.keys(files).length;
  const sizes = numbers(4, directory.length, data.length);
  const end = [numbers(4, 0x06054b50), numbers(2, 0, 0, count, count), sizes, numbers(2, 0)];
  return Buffer.concat([data, directory, ...end]);
}

/** The corpus, with the warnings that loading it gave. */
export async function loaded(path, options = {}) {
  const warnings = [];
  const corpus = await loadCorpus(path, { ...options, onWarning: (line) => warnings.push(line) });
  return { ...corpus, warnings };
}

export const idsOf = (documents) => documents.map(({ id }) => id);

export const splitIds = ({ splits }) =>
  Object.fromEntries(Object.entries(splits).map(([name, own]) => [name, idsOf(own)]));
