import { foldersOf, stemOf } from "../file-names.js";
import type { SourceFile } from "../files.js";
import { type Layout, splitByHash, tenthOf } from "./layout.js";

const SOURCE = /^CESS-CAST-(A|AA|P)$/;

/** AnCora has no official split, so this one is ours. Its three sources are the genres. */
export function ancoraLayout(files: readonly SourceFile[]): Layout | undefined {
  const folderOf = (path: string): string => foldersOf(path).at(-1) ?? "";
  if (!files.some(({ path }) => SOURCE.test(folderOf(path)))) return undefined;
  return {
    splitRule:
      "by the SHA-1 of the file's name, modulo 10: 0 is reserved, 1 is dev, 2 is test, the rest train",
    place: (path) => {
      const [id, genre] = [stemOf(path), folderOf(path)];
      if (genre === "3LB-CAST") return "3LB-CAST has no usable chains";
      if (!SOURCE.test(genre)) return "it is outside AnCora's CESS-CAST folders";
      const name = `${id}.tbf.xml`;
      if (tenthOf(name) === 0) return "it is in the reserved tenth of AnCora";
      return { id, genre, split: splitByHash(name), language: "es" };
    },
  };
}
