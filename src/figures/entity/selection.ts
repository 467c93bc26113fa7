/** The records of an `entity` model that `evaluate --out` wrote, and the baselines for each. */
import { trainedElsewhere } from "../../records/transfer.js";
import { InputError } from "../../support/errors.js";
import { isRule, isTransfer } from "../kinds.js";
import { distinct } from "../../support/collections.js";
import { chooseSplit, hasSplit, highestOn, type Pool } from "../pools.js";

export function isEntity({ record }: Pool): boolean {
  return record.config.system === "entity";
}

export function evaluatedIn(pools: readonly Pool[], settings: readonly string[]): Pool[] {
  return settings.flatMap((setting) =>
    pools.filter(
      (pool) =>
        isEntity(pool) &&
        isTransfer(pool) &&
        pool.record.config.setting === setting &&
        !pool.record.config.changed.includes("without"),
    ),
  );
}

export function splitOf(pool: Pool): string {
  return chooseSplit([pool]);
}

/**
 * The rule that is best on dev, and `paper` where it was run. Without a dev split to choose by, the
 * nearest and the first subject.
 */
export function baselinesOf(pool: Pool, pools: readonly Pool[]): Pool[] {
  const { corpus, config } = pool.record;
  const peers = pools.filter(
    ({ record }) =>
      record.corpus.checksum === corpus.checksum && record.config.setting === config.setting,
  );
  const named = (system: string): Pool[] =>
    peers.filter(({ record: { config: it } }) => it.system === system && it.changed.length === 0);
  if (!hasSplit(pool, "dev")) return [...named("nearest-subject"), ...named("first-subject")];
  const best = highestOn(peers.filter(isRule), "dev");
  return [...(best ? [best] : []), ...named("paper")];
}

export function originNote(pools: readonly Pool[]): string {
  if (pools.length === 0) {
    throw new InputError("these runs hold no entity model's; `prodrop evaluate --out` records one");
  }
  return `The model was trained on ${distinct(pools.map(({ record }) => trainedElsewhere(record))).join(" or ")}.`;
}

export const UNMARKED_NOTE =
  "Where a corpus leaves zeros unmarked, as kpwr-pl does, true findings count as false.";
