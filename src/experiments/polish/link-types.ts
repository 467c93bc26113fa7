import type { Document } from "../../document/model.js";
import { overtMember } from "../../resolvers/crete/members.js";
import type { CrossValidationDetails } from "./details.js";

const LINK_TYPES = {
  name: "NE-NE",
  phrase: "NE-AgP",
  pronoun: "NE-Pron",
  zero: "NE-Zero",
} as const;

/** Table 1: in an entity with a name, every other mention has one link, to the first name. */
export function linkTypes(documents: readonly Document[]): CrossValidationDetails["links"] {
  const counts = { "NE-NE": 0, "NE-AgP": 0, "NE-Pron": 0, "NE-Zero": 0 };
  for (const document of documents) {
    for (const { mentions, zeros } of document.entities) {
      const kinds = mentions.map((mention) => overtMember(document, mention).kind);
      if (!kinds.includes("name")) continue;
      for (const kind of kinds.toSpliced(kinds.indexOf("name"), 1)) counts[LINK_TYPES[kind]]++;
      counts["NE-Zero"] += zeros.length;
    }
  }
  return counts;
}
