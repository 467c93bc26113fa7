/** Cuts the work of `resolve` into parts, whose outputs joined are that of the whole. */
import { InputError } from "../../support/errors.js";
import { startTask, warn } from "../../support/progress.js";
import type { Job } from "./files.js";
import { entriesIn, type Part } from "./inputs.js";
import { outputFor } from "./output.js";
import { conversationsIn, sizeOf } from "./records.js";

/** At most `count` parts with about as much text each. A cut never falls within a conversation. */
export async function cutIntoParts({ inputs, options }: Job, count: number): Promise<Part[]> {
  const { signal = new AbortController().signal } = options;
  const output = outputFor(inputs, options);
  const advance = startTask("reading", inputs.length, "files", options);
  // For each conversation its first entry and the text before it, and for each input its first entry.
  const [starts, offsets, firstEntries] = [[] as number[], [] as number[], [] as number[]];
  let [documents, size, bad] = [0, 0, 0];
  let firstError: string | undefined;
  let table: { readonly index: number; readonly columns: readonly string[] } | undefined;
  for await (const conversation of conversationsIn(entriesIn(inputs, options, signal))) {
    starts.push(documents);
    offsets.push(size);
    for (const entry of conversation) {
      const { input, index, columns, error } = entry;
      while (inputs[firstEntries.length - 1] !== input) {
        firstEntries.push(index);
        await advance();
      }
      if (columns) {
        table ??= { index, columns };
        // Tables that do not go together are refused now, and not by a job hours later.
        output.render(entry);
      }
      documents++;
      size += sizeOf(entry);
      if (error !== undefined) bad++;
      firstError ??= error;
    }
  }
  if (bad === documents) throw new InputError(firstError ?? "the input has nothing to resolve");
  if (bad > 0) warn(options, `${bad} of ${documents} documents are bad. The first: ${firstError}`);

  // A conversation goes to the share in which its middle lies.
  const shareOf = (at: number): number =>
    Math.floor((count * (offsets[at]! + (offsets[at + 1] ?? size))) / (2 * size));
  const cuts = starts.filter(
    (_, at) => at === 0 || starts.length <= count || shareOf(at) > shareOf(at - 1),
  );
  const inputOf = (entry: number): number => firstEntries.findLastIndex((first) => first <= entry);
  return cuts.map((start, at) => {
    const end = cuts[at + 1] ?? documents;
    return {
      start,
      end,
      inputs: [inputOf(start), inputOf(end - 1) + 1],
      before: firstEntries[inputOf(start)]!,
      header: table && table.index < start ? table.columns : undefined,
    };
  });
}
