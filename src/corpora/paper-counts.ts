/** Lets a holder of OntoNotes see whether they have the data that the first paper used. */
import { z } from "zod";
import type { Document } from "../document/model.js";
import { readJson } from "../support/files.js";
import { packagePath } from "../support/paths.js";
import type { Corpus, Split } from "./corpus.js";
import { type CorpusCounts, countsOf } from "./counts.js";

export interface PaperCount {
  /** The paper's table: 2 or 4. */
  readonly table: number;
  /** The official split, or in Table 4 the genre. */
  readonly part: string;
  readonly measure: keyof CorpusCounts;
  readonly counted: number;
  readonly published: number;
  readonly differs: boolean;
}

const MEASURES = ["documents", "sentences", "words", "anaphoricZeros"] as const;

const published = z.object({
  version: z.literal(1),
  table2: z.record(z.string(), z.record(z.string(), z.record(z.enum(MEASURES), z.number()))),
  table4Counts: z.record(z.string(), z.number()),
});

/** Which of our splits make up each official one. */
const OFFICIAL_SPLITS = new Map<string | undefined, Readonly<Record<string, readonly Split[]>>>([
  ["zh", { train: ["train", "dev"], dev: ["test"] }],
  ["ar", { train: ["train"], dev: ["dev"], test: ["test"] }],
]);

/** Empty unless the corpus is OntoNotes' Chinese or Arabic. With `only`, what that split covers. */
export async function besidePaper(corpus: Corpus, only?: string): Promise<PaperCount[]> {
  const first = corpus.documents[0];
  const official = OFFICIAL_SPLITS.get(first?.language);
  const isOntonotes = corpus.formats?.some((format) => format.startsWith("OntoNotes"));
  if (!first?.id.startsWith(`${first.genre}/`) || !official || !isOntonotes) return [];
  const file = packagePath("data", "published", "aloraini-poesio-2020.json");
  const { table2, table4Counts } = await readJson(file, published);

  const rows: Omit<PaperCount, "differs">[] = [];
  for (const [part, splits] of Object.entries(official)) {
    if (only !== undefined && splits.some((split) => split !== only)) continue;
    const documents = splits.flatMap((split): readonly Document[] => corpus.splits[split] ?? []);
    const [counts, paper] = [countsOf(documents), table2[first.language]![part]!];
    for (const measure of MEASURES) {
      rows.push({ table: 2, part, measure, counted: counts[measure], published: paper[measure] });
    }
    if (first.language !== "zh" || part !== "dev") continue;
    for (const [genre, count] of Object.entries(table4Counts)) {
      const counted = countsOf(documents.filter((it) => it.genre === genre)).anaphoricZeros;
      rows.push({ table: 4, part: genre, measure: "anaphoricZeros", counted, published: count });
    }
  }
  return rows.map((row) => ({ ...row, differs: row.counted !== row.published }));
}
