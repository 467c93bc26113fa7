/** The papers' own tables, in `data/published`. */
import { readFileSync } from "node:fs";
import { z } from "zod";
import { packagePath } from "../support/paths.js";
import { validate } from "../support/validation.js";

/** A published percentage, as a fraction. */
export const share: z.ZodType<number, number> = z
  .number()
  .transform((percent) => Number((percent / 100).toFixed(4)));

/** Reads the file when its tables are first asked for. */
export function publishedTables<T>(file: string, schema: z.ZodType<T>): () => T {
  const path = packagePath("data", "published", file);
  let tables: T | undefined;
  return () => (tables ??= validate(schema, JSON.parse(readFileSync(path, "utf8")), path));
}
