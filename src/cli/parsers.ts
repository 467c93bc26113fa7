import { InvalidArgumentError } from "commander";

export function parseWholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function parseList(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}
