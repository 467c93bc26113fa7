import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { describeProgress, type WorkOptions } from "../support/progress.js";
import { currentCell } from "./kernel.js";

/** Also how long work may take without showing a progress line at all. */
const REDRAW_MILLISECONDS = 250;

/**
 * Until a cell first yields, Node's vm owns SIGINT, and a listener added in that time (as some
 * packages do on import) makes the next interrupt kill the kernel. So this yields, too briefly to
 * miss an interrupt, and adds every listener anew, which makes Node handle the signal again.
 */
async function listenForInterrupt(listener: () => void): Promise<void> {
  await Promise.resolve();
  const others = process.rawListeners("SIGINT") as NodeJS.SignalsListener[];
  process.removeAllListeners("SIGINT");
  for (const each of [...others, listener]) process.on("SIGINT", each);
}

/**
 * Runs long work as a notebook's cell should: with one progress line, which is redrawn in place
 * and gone at the end, each warning once, and a signal that the kernel's interrupt fires.
 * Outside a kernel it calls `work({})`.
 */
export async function withCellWork<T>(work: (options: WorkOptions) => Promise<T>): Promise<T> {
  const cell = currentCell();
  if (!cell) return work({});

  const id = randomUUID();
  let drawn = false;
  let lastDrawn = performance.now();
  const draw = (line: string): void => {
    cell({ "text/plain": line }, { id, update: drawn });
    drawn = true;
    lastDrawn = performance.now();
  };
  const warnings = new Set<string>();
  const controller = new AbortController();
  const interrupt = (): void => controller.abort();

  await listenForInterrupt(interrupt);
  try {
    return await work({
      signal: controller.signal,
      onProgress: (progress) => {
        if (performance.now() - lastDrawn >= REDRAW_MILLISECONDS) draw(describeProgress(progress));
      },
      onWarning: (message) => {
        if (!warnings.has(message)) console.error(`warning: ${message}`);
        warnings.add(message);
      },
    });
  } finally {
    if (drawn) draw("");
    await setImmediate();
    process.off("SIGINT", interrupt);
    // Work that ended without looking at the signal must not let the abandoned cell go on.
    controller.signal.throwIfAborted();
  }
}
