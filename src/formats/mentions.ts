import type { Mention, Span } from "../document/model.js";

/** Ascending numbers as runs of neighbours, each from `start` up to, but without, `end`. */
export function runsOf(indices: readonly number[]): { start: number; end: number }[] {
  const runs: { start: number; end: number }[] = [];
  for (const index of indices) {
    const last = runs.at(-1);
    if (last?.end === index) last.end++;
    else runs.push({ start: index, end: index + 1 });
  }
  return runs;
}

/** The mention made of these tokens, which are ascending but need not be neighbours. */
export function mentionOver(sentence: number, tokens: readonly number[], head: number): Mention {
  const whole = { sentence, start: tokens[0]!, end: tokens.at(-1)! + 1, head };
  if (whole.end - whole.start === tokens.length) return whole;
  return { ...whole, parts: runsOf(tokens).map((run): Span => ({ sentence, ...run })) };
}
