import { fstatSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { once } from "es-toolkit";
import { InputError } from "../support/errors.js";
import { writeFailure } from "../support/files.js";
import { describeProgress, type Progress, type WorkOptions } from "../support/progress.js";

// A terminal's line is redrawn in place; a log gets a new line now and then.
const REDRAW_MILLISECONDS = process.stderr.isTTY ? 100 : 15_000;

let lastDrawn = performance.now();
let lineIsOpen = false;

/** Removes the progress line, so that other output starts on a clean one. */
function clearProgress(): void {
  if (lineIsOpen) process.stderr.write("\r\x1b[K");
  lineIsOpen = false;
}

function showProgress(progress: Progress): void {
  if (performance.now() - lastDrawn < REDRAW_MILLISECONDS) return;
  lastDrawn = performance.now();
  const line = describeProgress(progress);
  lineIsOpen = process.stderr.isTTY;
  const width = (process.stderr.columns || 80) - 1;
  process.stderr.write(lineIsOpen ? `\r\x1b[K${line.slice(0, width)}` : `${line}\n`);
}

/** Tells the user something on standard error, which keeps standard output for results. */
export function note(message: string): void {
  clearProgress();
  console.error(message);
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** npm passes on a Ctrl-C that the terminal has also sent, and that is not a second one. */
const ECHO_MILLISECONDS = 1000;
const GRACE_MILLISECONDS = 30_000;

const stopping = new AbortController();
let stopped: { readonly signal: NodeJS.Signals; readonly at: number } | undefined;

/** Ends the process as the signal would have, if one came, so that a shell's loop stops too. */
function dieIfStopped(): void {
  if (!stopped) return;
  clearProgress();
  process.exitCode = 128 + constants.signals[stopped.signal];
  process.removeAllListeners(stopped.signal);
  process.kill(process.pid, stopped.signal);
}

function stop(signal: NodeJS.Signals): void {
  if (stopped && performance.now() - stopped.at > ECHO_MILLISECONDS) dieIfStopped();
  if (stopped) return;
  stopped = { signal, at: performance.now() };
  stopping.abort();
  setTimeout(dieIfStopped, GRACE_MILLISECONDS).unref();
  setTimeout(() => note("Stopping. Ctrl-C again stops at once."), ECHO_MILLISECONDS).unref();
}

/**
 * Work that reports progress also watches the signal, and may have a checkpoint to write. Until
 * some does, Ctrl-C keeps its default, which no long computation or wait for input can delay.
 */
const catchSignals = once(() => STOP_SIGNALS.forEach((signal) => process.on(signal, stop)));

/** Progress, warnings and Ctrl-C, as every command has them. */
export const TERMINAL: WorkOptions = {
  onProgress(progress) {
    catchSignals();
    showProgress(progress);
  },
  onWarning: (message) => note(`warning: ${message}`),
  signal: stopping.signal,
};

let readerHasLeft = false;

/** A reader such as `head` may close its pipe early, which is no failure. */
function allowClosedPipes(): void {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    readerHasLeft = true;
  });
}

/** Runs a whole program. Bad input is one message, and Ctrl-C none: only a bug shows a stack. */
export async function runInTerminal(program: () => Promise<unknown>): Promise<void> {
  allowClosedPipes();
  try {
    await program();
  } catch (error) {
    // The system's own errors, such as a folder that cannot be read, name their path and cause.
    if (error instanceof InputError || (error instanceof Error && "syscall" in error)) {
      note(`error: ${error.message}`);
    } else if (!stopped) throw error;
    process.exitCode = 1;
  }
  dieIfStopped();
}

function write(text: string): void {
  clearProgress();
  const output = fstatSync(1);
  if (process.stdout.isTTY || output.isFIFO() || output.isSocket()) {
    if (!readerHasLeft) process.stdout.write(text);
    return;
  }
  try {
    // process.stdout takes a file's short write, on a full disk, for a whole one.
    writeFileSync(1, text);
  } catch (error) {
    throw writeFailure("standard output", error);
  }
}

/** Prints a result as JSON when `--json` was given, else as `text` words it. */
export function print<T>(value: T, json: boolean | undefined, text: (value: T) => string): void {
  write(`${json ? JSON.stringify(value, null, 2) : text(value)}\n`);
}

/** Prints text exactly as it is. It is the command's product, so the command ends with its reader. */
export function printText(text: string): void {
  if (readerHasLeft) process.exit();
  write(text);
}
