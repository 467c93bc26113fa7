import { z } from "zod";
import { errorAt } from "./errors.js";

/** Checks `value` against `schema`, naming `place` and the first field that is wrong. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, place: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw errorAt(place, undefined, path.length ? `${z.core.toDotPath(path)}: ${message}` : message);
}
