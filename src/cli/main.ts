#!/usr/bin/env node
import { existsSync, readdirSync } from "node:fs";
import { Command } from "commander";
import { packageVersion } from "../records/provenance.js";
import { InputError } from "../support/errors.js";
import { note } from "./terminal.js";

const program = new Command("prodrop")
  .description("Zero pronoun resolution: corpora, experiments, scores and figures.")
  .version(packageVersion());

const folder = new URL("commands/", import.meta.url);
const all = readdirSync(folder).filter((name) => /^[a-z-]+\.[jt]s$/.test(name));
const named = all.filter((name) => name.slice(0, -3) === process.argv[2]);
for (const file of named.length && existsSync(folder) ? named : all) {
  (await import(new URL(file, folder).href)).register(program);
}

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError || (error instanceof Error && "syscall" in error))) throw error;
  note(`error: ${error.message}`);
  process.exitCode = 1;
}
