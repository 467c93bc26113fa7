/** What the `details` of Crete's and of cross-validated runs hold. */
import { z } from "zod";
import type { RunRecord } from "../../records/record.js";
import { validate } from "../../support/validation.js";

const amount = z.number().nonnegative();
const counts = z.object({ keyHits: amount, key: amount, responseHits: amount, response: amount });

const forestSchema = z.object({
  /** Where subject and object came from. */
  roles: z.enum(["syntax", "case and agreement"]),
  importances: z.array(z.object({ feature: z.string(), importance: amount })),
});

const crossValidationSchema = z.object({
  /** Summed over all documents. */
  metrics: z.object({ muc: counts, bcub: counts, ceafe: counts, parent: counts }),
  /** The corpus's links to names, as the paper's Table 1 counts them. */
  links: z.object({ "NE-NE": amount, "NE-AgP": amount, "NE-Pron": amount, "NE-Zero": amount }),
  folds: z.array(z.object({ documents: amount, links: amount, zeros: amount })),
});

export type ForestDetails = z.infer<typeof forestSchema>;
export type CrossValidationDetails = z.infer<typeof crossValidationSchema>;

type Source = Pick<RunRecord, "id" | "details">;

/** Undefined for a run without a forest. */
export function forestDetails({ id, details }: Source): ForestDetails | undefined {
  return "importances" in details ? validate(forestSchema, details, `details of ${id}`) : undefined;
}

/** Undefined for a run that was not cross-validated. */
export function crossValidationDetails({
  id,
  details,
}: Source): CrossValidationDetails | undefined {
  if (!("folds" in details)) return undefined;
  return validate(crossValidationSchema, details, `details of ${id}`);
}
