import type { z } from "zod";
import { unknownName } from "../support/errors.js";
import { validate } from "../support/validation.js";
import { type JsonObject, sha256OfValue } from "../support/hash.js";

/** `options` without those that have the value which `unrecorded` gives them. */
export function recordedOptions(options: JsonObject, unrecorded: Partial<JsonObject>): JsonObject {
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => unrecorded[name] !== value),
  );
}

/** A system's hyperparameters: `given` over `defaults`, checked, with the names that differ. */
export function settleOptions<T extends JsonObject>(
  system: string,
  schema: z.ZodType<T>,
  defaults: T,
  given: JsonObject,
): { options: T; changed: string[] } {
  const names = Object.keys(defaults);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown) throw unknownName(`option of ${system}`, unknown, names);
  const options = validate(schema, { ...defaults, ...given }, `options of ${system}`);
  const differs = (name: string): boolean =>
    sha256OfValue(options[name]) !== sha256OfValue(defaults[name]);
  return { options, changed: names.filter(differs) };
}
