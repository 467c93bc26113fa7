/** Short names for runs, and the notes that say what those leave out. */
import { uniq, uniqBy } from "es-toolkit";
import type { RunRecord } from "../../evaluation/record.js";
import { isSingleLayer } from "../../neural/encoder/encoder.js";
import { DEFAULT_ENCODER } from "../../neural/encoder/pins.js";
import { groupBy } from "../../support/collections.js";
import type { Json } from "../../support/hash.js";
import { currentVersions, familiesOf, familyKey, type Pool, runsOf } from "./pools.js";

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function optionText({ config }: RunRecord, name: string): string {
  const value: Json | undefined = config.options[name];
  return `${name}=${typeof value === "string" ? value : JSON.stringify(value ?? null)}`;
}

export function layerName(layers: string): string {
  return isSingleLayer(layers) ? `layer ${layers}` : `layers ${layers}`;
}

const shortSum = (checksum: string): string => checksum.slice(0, 8);

/** Says which version of a corpus is current, where these runs are on several. */
export function versionNotes(pools: readonly Pool[]): string[] {
  const corpora = pools.map(({ record }) => record.corpus);
  return [...currentVersions(pools)].flatMap(([name, current]) =>
    corpora.some((corpus) => corpus.name === name && corpus.checksum !== current)
      ? `The current version of ${name} is that of its latest run, data ${shortSum(current)}; a run on another is marked or left out.`
      : [],
  );
}

export const SEEN = "seen documents";

/** The warning for a score that includes training documents, or the note that they were left out. */
export function seenWording(seen: RunRecord["seen"]): { warning?: string; notes: string[] } {
  if (!seen) return { notes: [] };
  const documents = `${countOf(seen.documents, "document")} that the model was trained on`;
  if (seen.scored) return { warning: `SEEN DOCUMENTS: the score includes ${documents}`, notes: [] };
  return { notes: [`Left out: ${documents}.`] };
}

/** Something true of a run, in a label's words and in full. */
interface Trait {
  readonly short: string;
  readonly full: string;
  /** Whether a label says it even where no other run makes that necessary. */
  readonly notable?: boolean;
}

const plain = (text: string, notable = false): Trait => ({ short: text, full: text, notable });

function detail({ details }: RunRecord, name: string): string[] {
  return typeof details[name] === "string" ? [details[name]] : [];
}

function statedTraits(record: RunRecord, severalEncoders: boolean): Trait[] {
  const { config, encoder } = record;
  const sizes = detail(record, "size");
  // "300 units" already says `units=300`.
  const isInSize = (name: string): boolean => sizes.some((size) => size.endsWith(` ${name}`));
  const changes = config.changed
    .filter((name) => name !== "includeSeen" && !isInSize(name))
    .map((name): Trait => {
      const full = optionText(record, name);
      if (name === "trainedOn") return { short: `from ${config.options[name]}`, full };
      // A shipped model's name stands for its options.
      return plain(full, name !== "precision" && detail(record, "model").length === 0);
    });
  const start = config.from ? [plain(`from ${config.from.name}`, true)] : [];
  const other = severalEncoders && encoder && encoder.name !== DEFAULT_ENCODER;
  return [
    ...sizes.map((size) => plain(size, config.changed.some(isInSize))),
    ...start,
    ...changes,
    ...(other ? [{ short: encoder.name.split(/[\\/]/).at(-1)!, full: encoder.name }] : []),
  ];
}

/** What may tell apart runs of one system that no changed option does, most telling first. */
function hiddenTraits(records: readonly RunRecord[]): ((record: RunRecord) => string)[] {
  const options = uniq(records.flatMap(({ config }) => Object.keys(config.options))).sort();
  return [
    ({ config }) => `version ${config.systemVersion}`,
    ...options.map((name) => (record: RunRecord) => optionText(record, name)),
    ({ config }) => `from ${config.from?.id ?? "scratch"}`,
    ({ encoder }) => `encoder ${encoder ? shortSum(encoder.checksum) : "none"}`,
  ];
}

/** Such as `entity large`, for a shipped model. */
export function systemName(record: RunRecord): string {
  return [record.config.system, ...detail(record, "model")].join(" ");
}

const namesakeKey = (record: RunRecord): string =>
  JSON.stringify([record.corpus.name, record.config.setting, systemName(record)]);

/** Changed options that are longer than this together go to the notes, unless they are needed. */
const LONGEST_CHANGES = 32;

function bracketed(parts: readonly string[]): string {
  return parts.length > 0 ? ` (${parts.join(", ")})` : "";
}

/** Names that tell each of `pools` from the others, and say little more than that takes. */
export class Labels {
  readonly #pools: readonly Pool[];
  readonly #records: readonly RunRecord[];
  /** By family: all its traits, and those that its label has. */
  readonly #traits = new Map<string, { all: Trait[]; shown: Trait[] }>();

  /** `given` are all the runs at hand, which decide a corpus's current version. */
  constructor(pools: readonly Pool[], given: readonly Pool[] = pools) {
    this.#pools = pools;
    this.#records = pools.map(({ record }) => record);
    const encoders = uniq(this.#records.flatMap(({ encoder }) => encoder?.name ?? []));
    const current = currentVersions(given);
    const marks = ({ corpus, seen }: RunRecord): Trait[] => [
      ...(current.get(corpus.name) === corpus.checksum
        ? []
        : [plain(`older data ${shortSum(corpus.checksum)}`)]),
      ...(seen?.scored ? [plain(SEEN)] : []),
    ];
    // A shipped model's name says enough. Another run must not pass for the newest of its system.
    const versionOf = (record: RunRecord): Trait[] => {
      const { system, systemVersion } = record.config;
      const isOne = this.#records.every(
        ({ config }) => config.system !== system || config.systemVersion === systemVersion,
      );
      return isOne || detail(record, "model").length
        ? []
        : [plain(`version ${systemVersion}`, true)];
    };
    const stated = (record: RunRecord): Trait[] => [
      ...versionOf(record),
      ...statedTraits(record, encoders.length > 1),
    ];

    for (const namesakes of groupBy(uniqBy(this.#records, familyKey), namesakeKey).values()) {
      const alike = groupBy(namesakes, (it) => JSON.stringify([stated(it), marks(it)]));
      const traits = new Map(
        [...alike.values()].flatMap((group) => {
          const telling = hiddenTraits(group).filter((of) => uniq(group.map(of)).length > 1);
          return group.map((it) => [it, [...stated(it), ...telling.map((of) => plain(of(it)))]]);
        }),
      );
      const isShared = ({ full }: Trait): boolean =>
        [...traits.values()].every((own) => own.some((trait) => trait.full === full));
      for (const [record, own] of traits) {
        const changes = own.filter(({ notable }) => notable).map(({ short }) => short);
        const fit = changes.join(", ").length <= LONGEST_CHANGES;
        const shown = own.filter((trait) => !isShared(trait) || (trait.notable && fit));
        const always = marks(record);
        this.#traits.set(familyKey(record), {
          all: [...own, ...always],
          shown: [...shown, ...always],
        });
      }
    }
  }

  get corpora(): string[] {
    return uniq(this.#records.map(({ corpus }) => corpus.name));
  }

  get settings(): string[] {
    return uniq(this.#records.map(({ config }) => config.setting));
  }

  /** All that sets a run apart, such as `64 units, dropout=0.2`; empty for a system as it comes. */
  variant({ record }: Pool): string {
    const { all } = this.#traits.get(familyKey(record))!;
    return [...detail(record, "model"), ...all.map(({ full }) => full)].join(", ");
  }

  #short({ record }: Pool): string[] {
    return this.#traits.get(familyKey(record))!.shown.map(({ short }) => short);
  }

  /** The layers, where the system is shown at several. */
  #tellingLayers({ record }: Pool): string {
    const namesakes = this.#records.filter((it) => namesakeKey(it) === namesakeKey(record));
    return uniq(namesakes.map(({ config }) => config.layers)).length > 1 ? layerSuffix(record) : "";
  }

  /** Without the layers, such as `paper (dropout=0.2)`. */
  family(pool: Pool): string {
    const { corpus, config } = pool.record;
    const details = [...this.#short(pool), ...(this.settings.length > 1 ? [config.setting] : [])];
    const prefix = this.corpora.length > 1 ? `${corpus.name}: ` : "";
    return prefix + systemName(pool.record) + bracketed(details);
  }

  /** The shortest name that is the pool's alone. */
  name(pool: Pool): string {
    return this.family(pool) + this.#tellingLayers(pool);
  }

  /** `name` without corpus and setting, for a table that has columns for those. */
  system(pool: Pool): string {
    return systemName(pool.record) + bracketed(this.#short(pool)) + this.#tellingLayers(pool);
  }

  /** With the layers, where no note can give them. */
  full(pool: Pool): string {
    return this.family(pool) + layerSuffix(pool.record);
  }

  /** Such as `ancora-es, test, setting gold-azp`. */
  scope(splits: readonly string[]): string {
    const { settings, corpora } = this;
    const named = `setting${settings.length > 1 ? "s" : ""} ${settings.join(" and ")}`;
    // Where there are several, each row or label names its own.
    const setting = settings.length > 2 ? countOf(settings.length, "setting") : named;
    const corpus = corpora.length > 3 ? `${corpora.length} corpora` : corpora.join(" and ");
    return [corpus, splits.join(" and "), setting].join(", ");
  }

  /** What must stand with scores that are no results. */
  get warning(): string | undefined {
    const samples = this.#records.filter(({ corpus }) => corpus.demonstration);
    const names = uniq(samples.map(({ corpus }) => corpus.name)).join(" and ");
    const seen = this.#records.filter(({ seen }) => seen?.scored).map(systemName);
    const warnings = [
      names && `DEMONSTRATION: scores on ${names} show that the pipeline runs, and nothing more`,
      seen.length > 0 &&
        `SEEN DOCUMENTS: ${uniq(seen).join(" and ")} had been trained on scored documents`,
    ];
    return warnings.filter(Boolean).join(". ") || undefined;
  }

  /** What a reader must know before comparing these scores. */
  get cautions(): string[] {
    const name = (pool: Pool): string => this.family(pool);
    const unseen = this.#pools.flatMap((pool) =>
      seenWording(pool.record.seen).notes.map((note) => note.replace(":", ` for ${name(pool)}:`)),
    );
    const mixed = familiesOf(this.#pools).filter(
      (family) =>
        uniq(runsOf(family).flatMap(({ record }) => record.code.checksum ?? [])).length > 1,
    );
    return uniq([
      ...(this.settings.length > 1 ? [SETTINGS_NOTE] : []),
      ...unseen,
      ...mixed.map(
        ([pool]) => `The runs of ${name(pool!)} come from different versions of its code.`,
      ),
    ]);
  }

  /** What the short names leave out, such as `entity: layer 9, trained on mix.` */
  details({ layers: withLayers = true }: { layers?: boolean } = {}): string[] {
    const entries = this.#pools.flatMap((pool) => {
      const { record } = pool;
      const { all, shown } = this.#traits.get(familyKey(record))!;
      const { layers } = record.config;
      const unsaid = [
        ...(layers === null || !withLayers || this.#tellingLayers(pool) ? [] : [layerName(layers)]),
        ...all
          .filter((trait) => !shown.includes(trait))
          .map(({ full }) => full.replace(/^trainedOn=/, "trained on ")),
      ];
      const name = systemName(record) + bracketed(this.#short(pool));
      return unsaid.length > 0 ? `${name}: ${unsaid.join(", ")}` : [];
    });
    return entries.length > 0 ? [`${uniq(entries).join("; ")}.`] : [];
  }
}

function layerSuffix({ config }: RunRecord): string {
  return config.layers === null ? "" : `, ${layerName(config.layers)}`;
}

const SETTINGS_NOTE =
  "Settings differ in what the system is given, so compare scores within one setting.";

export const CEILING_NOTE = "The ceiling is the share of anaphoric zeros with a right candidate.";

/** Says what an interval is, and how many seeds stand behind each score. */
export function intervalNote(marks: string, pools: readonly Pool[]): string {
  const seeded = pools.filter(({ record }) => record.config.seed !== null);
  const counts = seeded.map(({ runs }) => runs.length);
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  const seeds = `${fewest < most ? `${fewest} to ` : ""}${most} seeds`;
  const pooled = most > 1 ? ` Scores of trained systems pool ${seeds}.` : "";
  return `${marks} are 95% bootstrap intervals over documents.${pooled}`;
}
