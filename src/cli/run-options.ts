/** The options that say where runs are written, and which recorded ones are read. */
import { type Command, Option } from "commander";
import { USER_RUNS_FOLDER } from "../records/store.js";

export function runsFolderOption(): Option {
  return new Option("--out <dir>", "the folder of runs").default(USER_RUNS_FOLDER);
}

export interface FindFlags {
  readonly from?: string;
  readonly setting?: string;
}

/** For the commands that look for one corpus's runs. */
export function addFindOptions(command: Command): Command {
  return command
    .option("--from <dir>", "a folder of runs (default: the committed results and runs/)")
    .option("--setting <name>", "only runs in this setting, such as gold-clusters");
}

export interface FolderFlags {
  readonly from?: string;
  readonly corpus?: string;
}

/** For the commands that read a whole folder of runs. */
export function addFolderOptions(command: Command): Command {
  return command
    .option("--from <dir>", "a folder of runs (default: the results that ship with prodrop)")
    .option("--corpus <name>", "only this corpus");
}
