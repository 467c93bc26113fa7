import { setImmediate } from "node:timers/promises";

export interface Progress {
  /** What is being done, such as `embedding`. */
  readonly task: string;
  readonly done: number;
  readonly total: number;
  readonly unit: string;
  /** Unknown until some of the work has been timed. */
  readonly secondsLeft?: number;
}

/** What every long piece of work accepts. */
export interface WorkOptions {
  readonly onProgress?: (progress: Progress) => void;
  /** Receives what the user should know but that stops nothing. Standard error by default. */
  readonly onWarning?: (message: string) => void;
  readonly signal?: AbortSignal;
}

export function warn({ onWarning }: WorkOptions, message: string): void {
  if (onWarning) onWarning(message);
  else console.error(`warning: ${message}`);
}

/**
 * Starts a task and returns the function to await after each step. It reports progress, lets the
 * event loop see an interrupt, and throws if the work has been cancelled.
 */
export function startTask(
  task: string,
  total: number,
  unit: string,
  { onProgress, signal }: WorkOptions,
): (amount?: number) => Promise<void> {
  const started = performance.now();
  let done = 0;
  signal?.throwIfAborted();
  onProgress?.({ task, done, total, unit });
  return async (amount = 1) => {
    done += amount;
    const seconds = (performance.now() - started) / 1000;
    const secondsLeft = done > 0 ? (seconds / done) * Math.max(0, total - done) : undefined;
    onProgress?.({ task, done, total, unit, secondsLeft });
    await setImmediate();
    signal?.throwIfAborted();
  };
}

function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** One line, such as `embedding: 120/480 windows, 2 min left`. */
export function describeProgress({ task, done, total, unit, secondsLeft }: Progress): string {
  const left = secondsLeft && done < total ? `, ${formatDuration(secondsLeft)} left` : "";
  return `${task}: ${Math.round(done)}/${Math.round(total)} ${unit}${left}`;
}
