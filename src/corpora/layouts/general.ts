import { groupBy } from "../../support/collections.js";
import {
  endingOf,
  foldersOf,
  splitNamed,
  splitOfPath,
  stemOf,
  withoutEnding,
} from "../file-names.js";
import type { SourceFile } from "../files.js";
import { type Layout, readIdLists } from "./layout.js";

/** Kyoto's Wikipedia corpus spreads its files over folders that mean nothing. */
const WIKIPEDIA_SHARD = /(^|\/)wiki\d{4}\/wiki\d+\.knp$/i;

/** The nearest folder below the top that is not a split's name, or just a number. */
function genreOf(path: string): string {
  if (WIKIPEDIA_SHARD.test(path)) return "wikipedia";
  const folders = foldersOf(path).slice(1);
  return folders.findLast((name) => !splitNamed(name) && !/^\d+$/.test(name)) ?? "unknown";
}

/** Splits come from id lists such as `train.id`, else from the names of files and folders. */
export async function generalLayout(files: readonly SourceFile[]): Promise<Layout> {
  const lists = await readIdLists(files);
  const listed = files.some(({ path }) => lists.has(stemOf(path)));
  const nameOf = (path: string): string => stemOf(path) + endingOf(path);
  const namesakes = groupBy(files, ({ path }) => nameOf(path));
  const isWikipedia = files.some(({ path }) => WIKIPEDIA_SHARD.test(path));
  return {
    splitRule: listed ? "from the corpus's id lists" : "from the names of files and folders",
    place: (path) => {
      if (isWikipedia && path.includes("/org/")) {
        return "it is the raw text of an annotated file";
      }
      const stem = stemOf(path);
      const shared = namesakes.get(nameOf(path))!.length > 1;
      return {
        id: shared ? withoutEnding(path).replace(/^[^/]*\//, "") : stem,
        genre: genreOf(path),
        split: listed ? lists.get(stem) : splitOfPath(path),
      };
    },
  };
}
