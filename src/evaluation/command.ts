/** The command that repeats a run. */
import { basename, isAbsolute, relative } from "node:path";
import { type RunRecord, trainedElsewhere } from "./record.js";

/** Records are shared, so they name a file by no more than its way from the working folder. */
export function shownPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const way = relative(".", path) || ".";
  return way.startsWith("..") || isAbsolute(way) ? basename(path) : way;
}

export function flag(name: string, value: string | number | null | undefined): string[] {
  return value === null || value === undefined ? [] : [`--${name}`, String(value)];
}

/** A word as a POSIX shell must be given it. */
export function quoted(word: string): string {
  return /^[\p{L}\p{N}_+=,./:-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function lineOf(...parts: readonly (string | readonly string[])[]): string {
  return ["prodrop", ...parts.flat().map(quoted)].join(" ");
}

/** These say how a model was scored, and are no hyperparameters. */
const CIRCUMSTANCES = ["trainedOn", "includeSeen", "folds"];

/** Cross-validation runs these beside whichever system it is given. */
const FOLD_BASELINES = /^(?:no-zero-links|naive-zero|first-name|bartek.*)$/;

function systemFlags({ config, encoder }: Source): string[] {
  const settings = config.changed
    .filter((name) => !CIRCUMSTANCES.includes(name))
    .flatMap((name) => {
      // Only an option that is off goes unrecorded.
      const value = config.options[name] ?? false;
      return flag("set", `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`);
    });
  return [
    ...flag("system", config.system),
    ...flag("from", config.from?.name),
    ...flag("layers", config.layers),
    ...flag("seed", config.seed),
    ...flag("encoder", encoder?.name),
    ...settings,
  ];
}

type Source = Pick<RunRecord, "config" | "corpus" | "encoder" | "splits" | "details" | "command">;

/** The arguments that were typed, where they say more than a record's names. */
export interface Typed {
  readonly corpus?: readonly string[];
  /** The corpus that the model learned from, where it is another. */
  readonly trainedOn?: readonly string[];
  /** A saved model. */
  readonly model?: readonly string[];
}

/** The record's own, or else what its configuration implies. A resolver of your own has none. */
export function commandOf(record: Source, typed: Typed = {}): string | undefined {
  const { config, splits, details, command } = record;
  const { system, setting, options, seed } = config;
  if (command !== undefined || !/^\d{1,3}$/.test(config.systemVersion)) return command;
  const corpus = typed.corpus ?? [record.corpus.name];
  if ("folds" in details) {
    const chosen = FOLD_BASELINES.test(system) ? flag("seed", seed) : systemFlags(record);
    const folds = flag("folds", String(options.folds));
    return lineOf("cross-validate", corpus, chosen, flag("settings", setting), folds);
  }
  const seen = options.includeSeen ? ["--include-seen"] : [];
  const split = ["test", ...Object.keys(splits)].find((name) => name in splits);
  const evaluate = (model: readonly string[]): string =>
    lineOf("evaluate", corpus, model, flag("setting", setting), flag("split", split), seen, [
      "--out",
      "runs",
    ]);
  if (typed.model) return evaluate(typed.model);
  const origin = trainedElsewhere(record);
  const train = (...source: (readonly string[])[]): string =>
    lineOf("train", ...source, systemFlags(record), "--out", "model");
  if (origin !== undefined) {
    return `${train(typed.trainedOn ?? [origin])} && ${evaluate(["--model", "model"])}`;
  }
  const isTrained = seed !== null && ["gold-azp", "gold-clusters"].includes(setting);
  if (isTrained && options.split === undefined) return train(corpus, seen);
  return evaluate(systemFlags(record));
}
