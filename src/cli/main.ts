#!/usr/bin/env node
import { createProgram } from "./program.js";
import { runInTerminal } from "./terminal.js";

await runInTerminal(() => createProgram().parseAsync());
