import { z } from "zod";
import { PRECISIONS } from "../neural/encoder/checkpoint.js";

/** What the option `without` can leave out, to measure what it adds. docs/entity.md explains each. */
export const PARTS = [
  "predicate",
  "boundaries",
  "distances",
  "agreement",
  "salience",
  "syntax",
  "zero-links",
  "reach",
  "chains",
  "filled-slots",
  "no-antecedent",
  "detectors",
  "written-text",
  "referents",
  "far-matches",
  "inner-mentions",
  "wide-reach",
] as const;
export type Part = (typeof PARTS)[number];

export const entityOptionsSchema = z.object({
  /** How many are trained, one after another, to answer together. */
  rankers: z.int().positive(),
  /** The width of a word's and a mention's vector. */
  wordUnits: z.int().positive(),
  pairUnits: z.int().positive(),
  epochs: z.int().positive(),
  learningRate: z.number().positive(),
  dropout: z.number().min(0).max(0.99),
  /** Documents a step. */
  batchSize: z.int().positive(),
  detectorUnits: z.int().positive(),
  detectorEpochs: z.int().positive(),
  precision: z.enum(PRECISIONS),
  without: z.array(z.enum(PARTS)),
});

export type EntityOptions = z.infer<typeof entityOptionsSchema>;

export const ENTITY: EntityOptions = {
  rankers: 2,
  wordUnits: 128,
  pairUnits: 128,
  epochs: 6,
  learningRate: 1.5e-3,
  dropout: 0.25,
  batchSize: 6,
  detectorUnits: 256,
  detectorEpochs: 4,
  precision: "int8",
  without: [],
};

/** The best layer on dev in the paper's sweep. A mix of 5, 7 and 9 did no better here, and is slower. */
export const ENTITY_LAYERS = "9";

export function uses({ without }: Pick<EntityOptions, "without">, part: Part): boolean {
  return !without.includes(part);
}

/** The version that records and saved models give the system. Earlier models still load. */
export const ENTITY_VERSION = "3";
