/** How a record says that its model was trained on another corpus than the one it scores. */
import type { RunIdentity } from "./provenance.js";
import type { RunRecord } from "./record.js";

/** The options that name the corpus that a model learned from. */
export function originOptions({ name, checksum }: RunIdentity["corpus"]): Record<string, string> {
  return { trainedOn: name, trainedOnChecksum: checksum };
}

/** The model of `source` on another corpus. As a changed option, its origin keeps it out of pools. */
export function transferIdentity(source: RunIdentity, corpus: RunIdentity["corpus"]): RunIdentity {
  const { config, encoder } = source;
  const options = { ...config.options, ...originOptions(source.corpus) };
  const changed = [...config.changed, "trainedOn"];
  return { config: { ...config, options, changed }, corpus, encoder };
}

/** The name of the corpus that a transfer record's model learned from. Undefined for other records. */
export function trainedElsewhere({ config }: RunRecord): string | undefined {
  const { trainedOn } = config.options;
  return typeof trainedOn === "string" ? trainedOn : undefined;
}
