#!/usr/bin/env node
import { InputError } from "../support/errors.js";
import { createProgram } from "./program.js";
import { note } from "./terminal.js";

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await createProgram().parseAsync();
} catch (error) {
  // The system's own errors, such as a folder that cannot be written, name their path and cause.
  if (!(error instanceof InputError || (error instanceof Error && "syscall" in error))) throw error;
  note(`error: ${error.message}`);
  process.exitCode = 1;
}
