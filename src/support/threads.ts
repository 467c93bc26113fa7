import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { once } from "es-toolkit";
import { InputError } from "./errors.js";

function readIfPresent(...parts: string[]): string {
  try {
    return readFileSync(join(...parts), "utf8");
  } catch {
    return "";
  }
}

/**
 * The whole cores that Linux's control groups allow, as `docker run --cpus` sets them. Node 20
 * counts the host's cores, and threads beyond the quota only make each other wait.
 */
export function cpuQuota(root = "/"): number {
  let cores = Infinity;
  const memberships = readIfPresent(root, "proc/self/cgroup");
  for (const [, controllers, group] of memberships.matchAll(/^\d+:([^:]*):(.*)$/gm)) {
    // Version 2 has one tree, with no name. Version 1 has one for each set of controllers.
    if (controllers && !controllers.split(",").includes("cpu")) continue;
    const names = group!.split("/");
    // Every group above limits too, and a container sees its own as the top.
    for (let depth = 1; depth <= names.length; depth++) {
      const folder = join(
        root,
        "sys/fs/cgroup",
        controllers ? "cpu" : "",
        ...names.slice(0, depth),
      );
      const [quota, period] = controllers
        ? ["quota", "period"].map((part) => readIfPresent(folder, `cpu.cfs_${part}_us`))
        : readIfPresent(folder, "cpu.max").split(" ");
      const share = Number(quota) / Number(period);
      if (share > 0) cores = Math.min(cores, Math.max(1, Math.floor(share)));
    }
  }
  return cores;
}

/** The cores that Slurm gave this job. Not every cluster hides the node's others from it. */
export function allocatedCores(environment: NodeJS.ProcessEnv = process.env): number {
  return Number(environment.SLURM_CPUS_PER_TASK ?? environment.SLURM_CPUS_ON_NODE) || Infinity;
}

const usableCores = once(() => Math.min(availableParallelism(), cpuQuota(), allocatedCores()));

/** How many threads heavy work may use: `PRODROP_THREADS`, or every core that is ours. */
export function threadCount(): number {
  const setting = process.env.PRODROP_THREADS;
  if (!setting) return usableCores();
  if (!/^[1-9]\d*$/.test(setting)) {
    throw new InputError(`PRODROP_THREADS must be a whole number from 1 up, not ${setting}`);
  }
  return Number(setting);
}
