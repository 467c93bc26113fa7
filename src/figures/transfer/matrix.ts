/** The paper's network, by the corpus that it learned from and the corpus that it was scored on. */
import type { RunRecord } from "../../records/record.js";
import { originOptions, trainedElsewhere } from "../../records/transfer.js";
import { distinct, groupBy } from "../../support/collections.js";
import { sha256OfValue } from "../../support/hash.js";
import { isPaperSystem, isRule, isTransfer, withMainEncoder } from "../kinds.js";
import { Labels, layerName } from "../labels.js";
import { studyOf } from "../paper/study.js";
import { singleLayersOf } from "../paper/variants.js";
import { chooseSplit, hasSplit, highestOn, type Pool, runsOf } from "../pools.js";
import { inPaperSetting } from "../selection.js";

export interface TransferOptions {
  /** The training corpora to show, in order. By default all that were tested elsewhere. */
  readonly trainedOn?: readonly string[];
  /** The test corpora to show, in order. By default all that have such a test. */
  readonly testedOn?: readonly string[];
}

export interface Target {
  readonly corpus: string;
  readonly split: string;
  readonly rule?: Pool;
}

export interface Source {
  readonly corpus: string;
  /** Such as `paper-compact, layer 9`. Empty if nothing was trained on the corpus. */
  readonly model: string;
  /** One for each target; undefined where it was not run. */
  readonly cells: readonly (Pool | undefined)[];
}

export interface Matrix {
  readonly sources: readonly Source[];
  readonly targets: readonly Target[];
  /** Every pool in it. */
  readonly pools: readonly Pool[];
}

export const RULE_NOTE: string =
  "A corpus's best rule is chosen on its dev split, or where it has none on the scored documents, " +
  "which favours the rule.";

export function sourceOf({ record }: Pool): string {
  return trainedElsewhere(record) ?? record.corpus.name;
}

/** Equal for a model's records on every corpus, and at every layer. */
function modelKey({ config, corpus, encoder }: RunRecord): string {
  const options = { ...originOptions(corpus), ...config.options };
  return sha256OfValue([config.system, config.systemVersion, options, encoder?.checksum ?? null]);
}

export function transferPools(
  pools: readonly Pool[],
  { trainedOn, testedOn }: TransferOptions,
): Pool[] {
  const main = withMainEncoder(pools.filter((pool) => isTransfer(pool) && isPaperSystem(pool)));
  return main.filter(
    (pool) =>
      (trainedOn?.includes(sourceOf(pool)) ?? true) &&
      (testedOn?.includes(pool.record.corpus.name) ?? true),
  );
}

export function targetOf(pools: readonly Pool[], corpus: string): Target {
  const here = pools.filter((pool) => pool.record.corpus.name === corpus && inPaperSetting(pool));
  if (here.length === 0) return { corpus, split: "test" };
  const example = here.find(isTransfer) ?? here[0]!;
  const split = chooseSplit([example]);
  const rules = here.filter(
    (pool) =>
      isRule(pool) &&
      hasSplit(pool, split) &&
      pool.record.corpus.checksum === example.record.corpus.checksum,
  );
  return { corpus, split, rule: highestOn(rules, "dev") ?? highestOn(rules, split) };
}

/** A model's pools at one layer: that tested on the most corpora, and of those the best on its own dev. */
function atOneLayer(pools: readonly Pool[], transfers: readonly Pool[]): Pool[] {
  const key = modelKey(transfers[0]!.record);
  const layers = groupBy(transfers, ({ record }) => record.config.layers);
  const most = Math.max(...[...layers.values()].map(({ length }) => length));
  const widest = [...layers.keys()].filter((layer) => layers.get(layer)!.length === most);
  const homes = pools.filter(
    (pool) =>
      !isTransfer(pool) &&
      widest.includes(pool.record.config.layers) &&
      modelKey(pool.record) === key,
  );
  const home = highestOn(homes, "dev");
  return [...layers.get(home?.record.config.layers ?? widest[0]!)!, ...(home ? [home] : [])];
}

function modelName(pool: Pool): string {
  const { config } = pool.record;
  const changed = config.changed.filter((name) => name !== "trainedOn");
  const plain = { ...pool, record: { ...pool.record, config: { ...config, changed } } };
  return `${new Labels([plain]).family(plain)}, ${layerName(config.layers!)}`;
}

export function transferMatrix(pools: readonly Pool[], options: TransferOptions = {}): Matrix {
  const transfers = transferPools(pools, options);
  const { trainedOn = distinct(transfers.map(sourceOf)).sort() } = options;
  const tested = distinct(transfers.map(({ record }) => record.corpus.name));
  const models = [...groupBy(transfers, ({ record }) => modelKey(record)).values()].map((own) =>
    atOneLayer(pools, own),
  );
  // A joined corpus is no column where its parts are.
  const homes = trainedOn.filter(
    (name) => !name.split("+").every((part) => tested.includes(part)) || tested.includes(name),
  );
  const { testedOn = distinct([...homes, ...tested]) } = options;
  const targets = testedOn.map((corpus) => targetOf(pools, corpus));
  const sources = trainedOn.flatMap((corpus): Source[] => {
    const own = models.filter(([first]) => sourceOf(first!) === corpus);
    // A model that was tested nowhere else still has its own corpus's score.
    const home =
      own.length === 0 && highestOn(singleLayersOf(studyOf(runsOf(pools), corpus).sweep), "dev");
    return (own.length > 0 ? own : [home ? [home] : []]).map((model) => ({
      corpus,
      model: model[0] ? modelName(model[0]) : "",
      cells: targets.map((target) =>
        model.find(
          (pool) => pool.record.corpus.name === target.corpus && hasSplit(pool, target.split),
        ),
      ),
    }));
  });
  const shown = [...sources.flatMap(({ cells }) => cells), ...targets.map(({ rule }) => rule)];
  return { sources, targets, pools: shown.filter((pool) => pool !== undefined) };
}
