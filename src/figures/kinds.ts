/** Which pools belong in a corpus's general figures, and which have figures of their own. */
import { DEFAULT_ENCODER } from "../encoder/model-files.js";
import { trainedElsewhere } from "../records/transfer.js";
import { PAPER_SYSTEMS } from "../resolvers/paper/options.js";
import { preferring } from "../support/collections.js";
import { familiesOf, hasSplit, type Pool } from "./pools.js";

export function isTransfer({ record }: Pool): boolean {
  return trainedElsewhere(record) !== undefined;
}

export function isRule({ record: { config } }: Pool): boolean {
  return config.seed === null && config.layers === null;
}

export function isPaperSystem({ record }: Pool): boolean {
  return Object.hasOwn(PAPER_SYSTEMS, record.config.system);
}

/** Without the other encoders, where the default one is among them. */
export function withMainEncoder(pools: readonly Pool[]): readonly Pool[] {
  if (!pools.some(({ record }) => record.encoder?.name === DEFAULT_ENCODER)) return pools;
  return pools.filter(({ record: { encoder } }) => !encoder || encoder.name === DEFAULT_ENCODER);
}

/** Without the runs that leave out a part of their system, by its option `without`. */
export function wholeSystems(pools: readonly Pool[]): readonly Pool[] {
  return preferring(pools, ({ record }) => !record.config.changed.includes("without"));
}

/** Of each system and setting, only the runs with the fewest changes, on the main encoder. */
export function withoutVariants(pools: readonly Pool[]): Pool[] {
  const main = withMainEncoder(wholeSystems(pools));
  return main.filter(({ record: { config } }) =>
    main.every(
      ({ record: { config: other } }) =>
        other.system !== config.system ||
        other.setting !== config.setting ||
        other.changed.length >= config.changed.length,
    ),
  );
}

/**
 * Without a dev split a sweep has no best layer. It keeps the layers at which its system also has
 * lone runs, so that those can be compared with it.
 */
export function atComparableLayers(pools: readonly Pool[]): readonly Pool[] {
  const families = familiesOf(pools);
  const lone = families.filter(({ length }) => length === 1).flat();
  const hasPeer = ({ record: { config } }: Pool): boolean =>
    lone.some(
      ({ record: { config: peer } }) =>
        peer.system === config.system && peer.layers === config.layers,
    );
  return families.flatMap((family) =>
    family.every((pool) => hasSplit(pool, "dev")) ? family : preferring(family, hasPeer),
  );
}
