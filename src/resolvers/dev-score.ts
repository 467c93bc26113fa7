import { scoresOf } from "../metrics/resolution.js";
import { chosenIndex } from "./choice.js";
import type { Answer, Example } from "./resolver.js";

/** The F by which a system chooses among its epochs or settings. */
export function f1Of(examples: readonly Example[], answers: readonly Answer[]): number {
  const chosen = examples.map((example, index) => chosenIndex(example, answers[index]!));
  return scoresOf({
    hits: chosen.filter((choice, index) => choice !== null && examples[index]!.gold[choice]).length,
    key: examples.length,
    response: chosen.filter((choice) => choice !== null).length,
  }).f1;
}
