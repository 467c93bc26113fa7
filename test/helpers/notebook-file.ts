import { writeFileSync } from "node:fs";

/** Writes an unexecuted notebook of these code cells, and returns its path. */
export function writeNotebook(path, sources) {
  const blank = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = sources.map((source, at) => ({ ...blank, id: `c${at}`, source }));
  const metadata = { kernelspec: { name: "tslab", display_name: "TypeScript" } };
  writeFileSync(path, JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }));
  return path;
}
