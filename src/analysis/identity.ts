/** What zeros and runs are called, and whether a run belongs to a corpus. */
import type { Corpus } from "../corpora/corpus.js";
import type { Document } from "../document/model.js";
import { Labels } from "../figures/labels.js";
import { poolRuns } from "../figures/pools.js";
import type { Prediction } from "../records/predictions.js";
import type { RunRecord } from "../records/record.js";
import type { Run } from "../records/store.js";
import { groupBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";

/** `DOCUMENT#3` is `document.zeros[3]`. A spurious zero is `DOCUMENT@SENTENCE:POSITION`. */
export function zeroId({ document, zero, sentence, position }: Prediction): string {
  return zero === null ? `${document}@${sentence}:${position}` : `${document}#${zero}`;
}

/** One run's predictions by id. A dropped subject and object can share a gap: the second gets `~2`. */
export function byZeroId(predictions: readonly Prediction[]): [string, Prediction][] {
  return [...groupBy(predictions, zeroId)].flatMap(([id, group]) =>
    group.map((prediction, at): [string, Prediction] => [at ? `${id}~${at + 1}` : id, prediction]),
  );
}

/** Names that tell these runs apart, such as `paper, layer 10, seed 2`, and any warning on them. */
export function labelRuns(runs: readonly Run[]): { names: string[]; warning: string | null } {
  const pools = poolRuns(runs);
  const labels = new Labels(pools);
  const names = runs.map(({ record }) => {
    const pool = pools.find((it) => it.runs.some((run) => run.record.id === record.id))!;
    return labels.full(pool) + (pool.runs.length > 1 ? `, seed ${record.config.seed}` : "");
  });
  return { names, warning: labels.demonstration ?? null };
}

type Version = Pick<Corpus, "name" | "checksum">;

export function versionOf({ name, checksum }: Version): string {
  return `${name} (checksum ${checksum.slice(0, 12)})`;
}

export function requireSameCorpus({ id, corpus: recorded }: RunRecord, corpus: Version): void {
  if (recorded.checksum === corpus.checksum) return;
  const what = recorded.name === corpus.name ? "another version of its corpus" : "another corpus";
  throw new InputError(
    `the run ${id} was made on ${what}: ${versionOf(recorded)}, not ${versionOf(corpus)}. ` +
      "Its spans would point at the wrong words. Load the corpus that it was made on, or run it again.",
  );
}

/** The same files can come out differently when a reader changes, which no checksum shows. */
export function requireFit(record: RunRecord, document: Document, prediction: Prediction): void {
  const { sentence, position, candidates } = prediction;
  const lengthOf = (at: number): number => document.sentences[at]?.tokens.length ?? -1;
  const zero = prediction.zero === null ? prediction : document.zeros[prediction.zero];
  const fits =
    zero?.sentence === sentence &&
    zero.position === position &&
    position <= lengthOf(sentence) &&
    candidates.every(
      (it) => it.head >= 0 && Math.max(it.end, it.head + 1) <= lengthOf(it.sentence),
    );
  if (fits) return;
  throw new InputError(
    `the run ${record.id} does not fit its corpus at ${zeroId(prediction)}: the zero or a ` +
      `candidate is not where the record says. prodrop ${record.code.version} may have read ` +
      "these files differently. Run it again.",
  );
}
