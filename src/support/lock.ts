import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { warn, type WorkOptions } from "./progress.js";

/** A holder renews its lock; one this old was left by a killed process. */
const STALE_MILLISECONDS = 15_000;

/** Runs `work` while no other process, on this machine or a shared disk, does so for `path`. */
export async function withLock<T>(
  path: string,
  options: WorkOptions,
  work: () => Promise<T>,
): Promise<T> {
  // It adds signal handlers as it loads, so only a process that locks should load it.
  const lockfile = await import("proper-lockfile");
  await mkdir(dirname(path), { recursive: true });
  for (let waited = false; ; waited = true) {
    const release = await lockfile
      .lock(path, {
        realpath: false,
        stale: STALE_MILLISECONDS,
        onCompromised: () => warn(options, `another process took over ${path}`),
      })
      .catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "ELOCKED") throw error;
      });
    if (release) return work().finally(() => release().catch(() => undefined));
    if (!waited) warn(options, `waiting for another process that is writing ${path}`);
    await setTimeout(500, undefined, { signal: options.signal });
  }
}
