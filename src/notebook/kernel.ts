import { createRequire } from "node:module";

/** One output in several formats, by MIME type. A viewer shows the richest one that it knows. */
export type MimeBundle = Readonly<Record<string, unknown>>;

/** Adds an output to a cell. Given the `id` of an earlier one and `update`, it replaces that. */
export type CellWriter = (data: MimeBundle, options?: { id: string; update: boolean }) => void;

/**
 * Writes to the cell that is running; undefined outside a tslab kernel.
 *
 * tslab's public `display` sends one MIME type at a time, so this calls the function behind it,
 * and package.json pins tslab. Looking among the loaded modules finds the copy that is running,
 * wherever it is installed.
 */
export function currentCell(): CellWriter | undefined {
  const { cache } = createRequire(import.meta.url);
  const write = Object.keys(cache)
    .filter((path) => /[\\/]tslab[\\/]dist[\\/]jupyter\.js$/.test(path))
    .map((path) => cache[path]?.exports.lastWriteDisplayData)
    .find(Boolean) as ((content: object, update: boolean) => void) | undefined;
  if (!write) return undefined;
  return (data, options) =>
    write({ data, metadata: {}, transient: { display_id: options?.id } }, options?.update ?? false);
}
