import type { Zero } from "../../document/model.js";
import { plainTextOf } from "../../document/plain-text.js";
import { predicateWord } from "../../document/reading.js";
import type { SegmentedText } from "../../document/segmentation.js";
import type { Detector } from "../detector.js";
import type { Detection } from "./detection.js";

/** A learned model as a detector of zero subjects. It sees a document's text, and not its tags. */
export function textDetector(
  version: string,
  read: (text: SegmentedText) => Promise<Detection>,
): Detector {
  return {
    name: "entity",
    version,
    accepts: () => true,
    async detect(document) {
      const text = plainTextOf(document);
      const found = await read(text);
      const subjects = found.document.zeros.filter(({ role }) => role === "subject");
      return subjects.map((zero): Zero => {
        const { sentence, position } = text.wordTokens[predicateWord(found, zero)]!;
        return { sentence, position, marking: "verb", predicate: position, role: "subject" };
      });
    },
  };
}
