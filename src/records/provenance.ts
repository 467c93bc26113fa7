import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { sha256OfValue } from "../support/hash.js";
import { packagePath } from "../support/paths.js";
import { threadCount } from "../support/threads.js";
import { RECORD_VERSION, type RunRecord } from "./record.js";
import { safeName } from "./store.js";

/** All that decides a run's result, and so names it. */
export type RunIdentity = Pick<RunRecord, "config" | "corpus" | "encoder">;

export function runId({ config, corpus, encoder }: RunIdentity): string {
  const hash = sha256OfValue([config, corpus.checksum, encoder?.checksum ?? null]);
  const parts = [
    safeName(config.system),
    config.layers === null ? [] : safeName(`layer-${config.layers}`),
    config.seed === null ? [] : `seed-${config.seed}`,
    hash.slice(0, 12),
  ];
  return parts.flat().join("_");
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string })
    .version;
}

function gitCommit(): string | null {
  // Without this check, an installed copy would report the commit of the project around it.
  if (!existsSync(packagePath(".git"))) return null;
  try {
    const options = { cwd: packagePath(), encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("git", ["describe", "--always", "--dirty", "--abbrev=12"], options).trim();
  } catch {
    return null;
  }
}

/** The part of a record that says what was run, when, and on which code and machine. */
export function describeRun(
  identity: RunIdentity,
  backend: string,
): Omit<RunRecord, "timings" | "training" | "scoreKind" | "splits" | "details"> {
  const { name, checksum, demonstration } = identity.corpus;
  return {
    format: "prodrop-run",
    version: RECORD_VERSION,
    id: runId(identity),
    createdAt: new Date().toISOString(),
    config: identity.config,
    corpus: { name, checksum, demonstration },
    encoder: identity.encoder,
    code: { version: packageVersion(), commit: gitCommit() },
    runtime: {
      backend,
      threads: threadCount(),
      node: process.versions.node,
      processor: cpus()[0]?.model ?? "unknown",
      peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024),
    },
  };
}
