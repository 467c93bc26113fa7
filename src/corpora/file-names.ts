/** What a path says about a file. Formats are told from content; names only group and skip. */
import { posix } from "node:path";
import type { Split } from "./corpus.js";

const ENDING = /(\.(tbf|rel)\.xml|\.[^./]+)$/i;
const HIDDEN = /(^|\/)(\.[^/]+|__MACOSX|node_modules)(\/|$)/;
const PAPERWORK =
  /^(readme|licen[cs]e|copy(right|ing)|changelog|contributing|thumbs\.db)(?![a-z])/i;
const NEVER_DATA = /(\.(ini|md|pdf|html?|dtd|log|py|sh|png|jpe?g|bak|orig)|~)$/i;
/** OntoNotes' other layers. */
const OTHER_LAYER = /\.(name|prop|sense|speaker|parallel)$/i;
const CORPUS_ENDING = /(conllu?|\.knp|\.onf|\.parse|\.ccl|\.tbf\.xml)$/;

const SPLIT_WORDS: readonly (readonly [Split, string])[] = [
  ["train", "train|training"],
  ["dev", "dev|devel|development|valid|validation|minidev"],
  ["test", "test|minitest"],
];

function withoutGzip(path: string): string {
  return path.replace(/\.gz$/i, "");
}

/** Such as `.conllu` or `.rel.xml`: in lower case, and without `.gz`. */
export function endingOf(path: string): string {
  return ENDING.exec(withoutGzip(path))?.[0].toLowerCase() ?? "";
}

export function withoutEnding(path: string): string {
  return withoutGzip(path).replace(ENDING, "");
}

export function stemOf(path: string): string {
  return withoutEnding(posix.basename(path)) || posix.basename(path);
}

export function foldersOf(path: string): string[] {
  return path.split("/").slice(0, -1);
}

/** Files that lie among data and are never part of it. */
export function isClutter(path: string): boolean {
  const name = posix.basename(path);
  if (HIDDEN.test(path) || NEVER_DATA.test(name) || OTHER_LAYER.test(name)) return true;
  return PAPERWORK.test(name) && !promisesCorpus(name);
}

/** Whether a name promises a corpus file, so that other content is an error. */
export function promisesCorpus(path: string): boolean {
  return CORPUS_ENDING.test(endingOf(path));
}

/** The split that a whole name, such as `development`, stands for. */
export function splitNamed(name: string): Split | undefined {
  return SPLIT_WORDS.find(([, words]) => new RegExp(`^(${words})$`, "i").test(name))?.[0];
}

/** A folder inside the corpus decides, else a word of the file's name, else the top folder. */
export function splitOfPath(path: string): Split | undefined {
  const words = withoutGzip(posix.basename(path)).split(/[-_. ]/);
  const [top = "", ...folders] = foldersOf(path);
  return [top, ...words, ...folders].map(splitNamed).findLast(Boolean);
}
