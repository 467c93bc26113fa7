/** What the neural baselines have in common: a network gives each candidate of a zero one score. */
import { z } from "zod";
import type { Document } from "../../document/model.js";
import type { NamedEntry } from "../../learning/initialisers.js";
import type { Matrix } from "../../learning/kernels.js";
import type { Pass } from "../../learning/network-parts.js";
import type { JsonObject } from "../../support/hash.js";
import type { WorkOptions } from "../../support/progress.js";
import type { Random } from "../../support/random.js";
import { paperOptionsSchema } from "../paper/options.js";
import type { Problem } from "../resolver.js";

export const rankerOptionsSchema = paperOptionsSchema
  .pick({ epochs: true, learningRate: true, dropout: true, loss: true, batchSize: true })
  .extend({
    /** The share of the steps over which the rate rises. It then falls to 0 in a straight line. */
    warmUp: z.number().min(0).max(0.99),
  });

export type RankerOptions = z.infer<typeof rankerOptionsSchema>;

/** A network with its inputs for some documents at hand. */
export interface Scorer {
  /** Problems of one group share work and stay together. `batchSize` counts groups. */
  groupOf(problem: Problem): unknown;
  /** [pairs, 1]: the candidates of the groups' problems, in order. Each problem has some. */
  scores(pass: Pass, groups: readonly (readonly Problem[])[]): Matrix;
}

export interface Design {
  readonly options: RankerOptions;
  /** The checksum of the pretrained model that it reads. */
  readonly checksum: string;
  /** For the run record. `size` is a short phrase for tables. */
  readonly details: JsonObject & { readonly size: string };
  initialWeights(random: Random): NamedEntry[];
  /** A weight's highest learning rate, where that is not `learningRate`. */
  rateOf?(name: string): number;
  open(documents: readonly Document[], work: WorkOptions): Promise<Scorer>;
}
