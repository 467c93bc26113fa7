import { groupBy, sum } from "../support/collections.js";

const MOST_KINDS = 12;
const LEFT_OUT = /: left out (\d+) /;

/** A message without its place and particulars. */
function kindOf(message: string): string {
  return message
    .replace(/^.*?: /, "")
    .replace(/\([^)]*\)|"[^"]*"|\S*[\d_/]\S*/g, "")
    .trim();
}

/** One line for each kind of warning: its first instance, and how many more there were. */
export function summarise(warnings: readonly string[]): string[] {
  const groups = [...groupBy(warnings, kindOf).values()];
  const lines = groups.slice(0, MOST_KINDS).map(([first, ...more]) => {
    const counts = [first!, ...more].map((message) => Number(LEFT_OUT.exec(message)?.[1] ?? 0));
    const total = counts[0] ? `, ${sum(counts)} left out in all` : "";
    return more.length > 0 ? `${first} (and ${more.length} more like it${total})` : first!;
  });
  const rest = groups.slice(MOST_KINDS).flat().length;
  return rest > 0 ? [...lines, `${rest} more warnings; --all-warnings shows them`] : lines;
}
