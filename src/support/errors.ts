import { closest, distance } from "fastest-levenshtein";

/** A failure that the user can mend. The command line prints its message without a stack. */
export class InputError extends Error {
  override readonly name: string = "InputError";
}

/** An InputError at a place in a file, worded as `file:line: cause`. */
export function errorAt(file: string, line: number | undefined, cause: string): InputError {
  return new InputError(`${file}${line === undefined ? "" : `:${line}`}: ${cause}`);
}

/** Refuses a name that is not among `known`, suggesting the nearest one. */
export function unknownName(kind: string, name: string, known: readonly string[]): InputError {
  const nearest = known.length > 0 ? closest(name, known) : undefined;
  const close = nearest !== undefined && distance(name, nearest) <= Math.max(2, name.length / 3);
  const suggestion = close ? ` Did you mean ${nearest}?` : "";
  return new InputError(`unknown ${kind}: ${name}.${suggestion} Known: ${known.join(", ")}.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
