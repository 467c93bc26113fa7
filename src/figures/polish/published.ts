import { z } from "zod";
import { publishedTables, share } from "../published.js";

const scores = { precision: share, recall: share, f1: share };
const row = {
  clusters: z.enum(["gold", "ikar", "bartek"]),
  zeros: z.enum(["gold", "minos"]),
  system: z.string(),
};
const metric = z.object(scores);
const importances = z.array(z.object({ feature: z.string(), importance: z.number() }));

const schema = z.object({
  table1: z.record(z.string(), z.number()),
  table3: z.array(z.object({ ...row, muc: metric, bcub: metric, ceafe: metric, conll: share })),
  table4: z.array(z.object({ ...row, ...scores })),
  table5: z.object({ most: importances, least: importances }),
});

export const PUBLISHED_NOTE =
  "Published values are those of Kaczmarek and Marcińczuk (2017) on 1,035 documents of KPWr. " +
  "They are not comparable with ours.";

/** The paper's tables, with scores as fractions. */
export const published: () => z.infer<typeof schema> = publishedTables(
  "kaczmarek-marcinczuk-2017.json",
  schema,
);
