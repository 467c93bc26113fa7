/** The command that reruns the first paper on OntoNotes. */
import { type Command, InvalidArgumentError } from "commander";
import type { JsonObject } from "../support/hash.js";
import {
  addCorpusOptions,
  type CorpusFlags,
  loadOptionsOf,
  parseList,
  parseValue,
  parseWholeNumber,
} from "./options.js";
import { print } from "./terminal.js";

type Settings = Readonly<Record<string, JsonObject>>;

interface ReproduceFlags extends CorpusFlags {
  readonly out?: string;
  readonly systems?: string[];
  readonly layers?: string[];
  readonly seeds?: number[];
  readonly encoder?: string;
  readonly set?: Settings;
  readonly json?: boolean;
}

function addSetting(text: string, earlier: Settings = {}): Settings {
  const [, system, name, value] = /^([\w-]+)\.(\w+)=(.+)$/.exec(text) ?? [];
  if (!system) {
    throw new InvalidArgumentError("Expected SYSTEM.NAME=VALUE, such as bert-finetuned.blocks=4.");
  }
  return { ...earlier, [system]: { ...earlier[system], [name!]: parseValue(value!) } };
}

const HELP = `
Stop it at any time: the same command keeps finished runs and resumes the stopped one.

Examples:
  prodrop reproduce ontonotes-release-5.0
  prodrop reproduce ontonotes-release-5.0 --lang ar --set bert-finetuned.blocks=4`;

export function reproduceCommand(program: Command): void {
  const command = program
    .command("reproduce")
    .description("Make Tables 2 to 5 and Figure 3 of Aloraini and Poesio (2020) from OntoNotes.")
    .argument("<release>", "OntoNotes 5.0, as a folder or an archive")
    .option("--out <dir>", "the folder for the tables and the runs (default: reproduction)")
    .option("--systems <list>", "those to run beside paper (default: all nine)", parseList)
    .option("--layers <list>", "those beside 10 (default: 1 to 12, last4 and all)", parseList)
    .option("--seeds <list>", "such as 1,2,3 (default: 1)", (text) =>
      parseList(text).map(parseWholeNumber),
    )
    .option("--encoder <name>", "a BERT checkpoint's Hub name or folder (default: multilingual)")
    .option("--set <system.name=value>", "change a hyperparameter; may be repeated", addSetting)
    .option("--json", "print the files' paths as JSON");
  addCorpusOptions(command)
    .addHelpText("after", HELP)
    .action(async (release: string, { set, json, ...flags }: ReproduceFlags) => {
      const { reproduce } = await import("../reports/papers/reproduce.js");
      const paths = await reproduce(release, { ...flags, ...loadOptionsOf(flags), options: set });
      print(paths, json, () => paths.join("\n"));
    });
}
