/** The papers' own tables, in `data/published`. */
import { readFileSync } from "node:fs";
import { z } from "zod";
import { validate } from "../../support/errors.js";
import { packagePath } from "../../support/paths.js";
import type { Column } from "../table.js";

/** A published percentage, as a fraction. */
const share: z.ZodType<number, number> = z
  .number()
  .transform((percent) => Number((percent / 100).toFixed(4)));

/** Reads the file when its tables are first asked for. */
function publishedTables<T>(file: string, schema: z.ZodType<T>): () => T {
  const path = packagePath("data", "published", file);
  let tables: T | undefined;
  return () => (tables ??= validate(schema, JSON.parse(readFileSync(path, "utf8")), path));
}

const counts = z.record(z.string(), z.number());

const schema = z.object({
  table1: z.record(z.string(), z.json()),
  table2: z.record(z.enum(["zh", "ar"]), z.record(z.string(), counts)),
  table3: z.array(z.object({ system: z.string(), recall: share, precision: share, f1: share })),
  table4Counts: counts,
  table4: z.array(z.object({ system: z.string(), genres: z.record(z.string(), share), f1: share })),
  table5: z.array(z.object({ layers: z.string(), zh: share, ar: share })),
});

export const PUBLISHED_NOTE: string =
  "Published values are those of Aloraini and Poesio (2020) on OntoNotes 5.0. " +
  "prodrop did not measure them, and scores on different corpora are not comparable.";

export const PUBLISHED_LANGUAGES = { zh: "Chinese", ar: "Arabic" } as const;

/** What the paper's tables call each of our systems, in the order of its Table 4. */
export const PUBLISHED_NAMES: Readonly<Record<string, string>> = {
  "zhao-ng": "Zhao and Ng 2007",
  "chen-ng-2015": "Chen and Ng 2015",
  "chen-ng": "Chen and Ng 2016",
  "yin-2016": "Yin et al. 2016",
  "yin-2017": "Yin et al. 2017",
  "liu-2017": "Liu et al. 2017",
  "yin-2018": "Yin et al. 2018",
  "bert-features": "BERT (feature extraction)",
  "bert-finetuned": "BERT (fine-tuning)",
  paper: "Aloraini and Poesio 2020",
};

/** The paper's tables, with scores as fractions. */
export const published: () => z.infer<typeof schema> = publishedTables(
  "aloraini-poesio-2020.json",
  schema,
);

export type PublishedF = { readonly zh?: number; readonly ar?: number };

export function publishedSystem(system: string): PublishedF {
  const { table3, table4 } = published();
  const isIt = (row: { system: string }): boolean => row.system === PUBLISHED_NAMES[system];
  return { zh: table4.find(isIt)?.f1, ar: table3.find(isIt)?.f1 };
}

export function publishedLayers(setting: string): PublishedF {
  return published().table5.find(({ layers }) => layers === setting) ?? {};
}

export function publishedCells({ zh, ar }: PublishedF): Record<string, number | undefined> {
  return { publishedChinese: zh, publishedArabic: ar };
}

export function publishedColumns(format: Column["format"]): Column[] {
  return Object.values(PUBLISHED_LANGUAGES).map((language) => ({
    key: `published${language}`,
    group: format === "percent" ? "Published F" : "Published",
    label: language,
    format,
  }));
}

const scores = { precision: share, recall: share, f1: share };
const row = {
  clusters: z.enum(["gold", "ikar", "bartek"]),
  zeros: z.enum(["gold", "minos"]),
  system: z.string(),
};
const metric = z.object(scores);
const importances = z.array(z.object({ feature: z.string(), importance: z.number() }));

const polishSchema = z.object({
  table1: z.record(z.string(), z.number()),
  table3: z.array(z.object({ ...row, muc: metric, bcub: metric, ceafe: metric, conll: share })),
  table4: z.array(z.object({ ...row, ...scores })),
  table5: z.object({ most: importances, least: importances }),
});

export const POLISH_PUBLISHED_NOTE =
  "Published values are those of Kaczmarek and Marcińczuk (2017) on 1,035 documents of KPWr. " +
  "They are not comparable with ours.";

/** The paper's tables, with scores as fractions. */
export const polishPublished: () => z.infer<typeof polishSchema> = publishedTables(
  "kaczmarek-marcinczuk-2017.json",
  polishSchema,
);
