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

/** Progress and warnings, as every command shows them. */
export const TERMINAL: WorkOptions = {
  onProgress: showProgress,
  onWarning: (message) => note(`warning: ${message}`),
};

/** Prints a result as JSON when `--json` was given, else as `text` words it. */
export function print<T>(value: T, json: boolean | undefined, text: (value: T) => string): void {
  clearProgress();
  console.log(json ? JSON.stringify(value, null, 2) : text(value));
}

/** Prints text exactly as it is, with no line end added. */
export function printText(text: string): void {
  clearProgress();
  process.stdout.write(text);
}
