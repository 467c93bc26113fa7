import { createHash } from "node:crypto";
import { decodeText } from "../../formats/decode.js";
import type { Split } from "../corpus.js";
import { endingOf, splitNamed, stemOf } from "../file-names.js";
import type { SourceFile } from "../files.js";

/** What a file's place in its corpus says about its documents. */
export interface Placement {
  readonly id: string;
  readonly genre: string;
  readonly split?: Split;
  readonly language?: string;
}

/** How one corpus, or one kind of corpus, arranges its files. */
export interface Layout {
  /** A file's placement, or the reason why it is not part of the corpus. */
  readonly place: (path: string) => Placement | string;
  /** In words, for a layout that assigns splits. */
  readonly splitRule?: string;
}

/** The SHA-1 of a name as an integer, modulo 10. It is the same on every machine, for ever. */
export function tenthOf(name: string): number {
  return Number(BigInt(`0x${createHash("sha1").update(name).digest("hex")}`) % 10n);
}

export const HASH_SPLIT_RULE: string =
  "by the SHA-1 of the document's id, modulo 10: 1 is dev, 2 is test, the rest train";

export function splitByHash(name: string): Split {
  const tenth = tenthOf(name);
  if (tenth === 1) return "dev";
  return tenth === 2 ? "test" : "train";
}

export function isIdList({ path }: SourceFile): boolean {
  return /^\.ids?$/.test(endingOf(path));
}

/** The lines of lists such as `train.id`. Where lists disagree, the one nearest the top wins. */
export async function readIdLists(files: readonly SourceFile[]): Promise<Map<string, Split>> {
  const splits = new Map<string, Split>();
  const lists = files.filter(isIdList).sort((a, b) => b.path.length - a.path.length);
  for (const { path, shown, bytes } of lists) {
    const split = splitNamed(stemOf(path));
    if (!split) continue;
    for (const line of decodeText(await bytes(), shown).split("\n")) {
      if (line.trim()) splits.set(line.trim(), split);
    }
  }
  return splits;
}
