import type { Reading } from "../../document/reading.js";
import type { WordVectors } from "../../encoder/word-vectors.js";
import type { Arrays } from "../../learning/ops.js";
import { startTask, type WorkOptions } from "../../support/progress.js";
import { type Link, linkZeros } from "./links.js";
import { openRanker } from "./ranker.js";
import type { Setup } from "./setup.js";

/** Links the zeros of readings whose words' vectors are cached. */
export async function linkReadings(
  { rankerShape, options }: Setup,
  rankers: readonly Arrays[],
  readings: readonly Reading[],
  vectors: WordVectors,
  work: WorkOptions,
): Promise<Link[][]> {
  const advance = startTask("linking", readings.length, "documents", work);
  const ranker = await openRanker(rankerShape, rankers, options);
  try {
    const links: Link[][] = [];
    for (const reading of readings) {
      const text = ranker.start(reading.text);
      if (reading.document.zeros.length > 0) {
        for (const block of vectors.blocks(reading.text)) await text.keep(block);
      }
      links.push(await linkZeros(reading, text, options));
      await advance();
    }
    return links;
  } finally {
    await ranker.release();
  }
}
