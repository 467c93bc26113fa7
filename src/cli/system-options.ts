import { type Command, InvalidArgumentError, Option } from "commander";
import type { Json, JsonObject } from "../support/hash.js";
import { parseWholeNumber } from "./parsers.js";

/** The flags that the commands which run a system share. */
export interface SystemFlags {
  readonly set?: JsonObject;
  readonly encoder?: string;
  readonly json?: boolean;
}

function parseValue(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}

function addSetting(text: string, earlier: JsonObject = {}): JsonObject {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Expected NAME=VALUE, such as epochs=5.");
  return { ...earlier, [name]: parseValue(value!) };
}

export function addSystemOptions(command: Command, { encoder = true } = {}): Command {
  if (encoder) {
    command.option(
      "--encoder <name>",
      "a BERT checkpoint's Hub name or folder (default: multilingual)",
    );
  }
  return command
    .option("--set <name=value>", "change a hyperparameter; may be repeated", addSetting)
    .option("--json", "print the result as JSON, with scores as fractions");
}

export function seedOption(): Option {
  return new Option("--seed <n>", "the random seed (default: 1)").argParser(parseWholeNumber);
}

export function layersOption(): Option {
  return new Option("--layers <setting>", "1 to 12, last4 or all (default: the system's own)");
}
