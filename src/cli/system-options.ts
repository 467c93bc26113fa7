import { type Command, InvalidArgumentError } from "commander";
import type { Json, JsonObject } from "../support/hash.js";

/** The flags that `train`, `evaluate` and `sweep` share. */
export interface SystemFlags {
  readonly set?: JsonObject;
  readonly encoder?: string;
  readonly json?: boolean;
}

export function parseWholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function parseList(text: string): string[] {
  return text.split(",").map((item) => item.trim());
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
