import { z } from "zod";
import { PRECISIONS } from "../../encoder/checkpoint.js";

export const paperOptionsSchema = z.object({
  /** The hidden layers' sizes. */
  units: z.array(z.int().positive()).min(1),
  epochs: z.int().positive(),
  learningRate: z.number().positive(),
  dropout: z.number().min(0).max(0.99),
  /** Zeros a step, each with all its candidates. */
  batchSize: z.int().positive(),
  /** Equation 15 passes the score through a ReLU, which can die. */
  score: z.enum(["relu", "linear"]),
  /** `each` sums -log P over the right candidates (section 3.5); `any` is -log of their sum. */
  loss: z.enum(["each", "any"]),
  /** Whether equations 3 and 4 are inputs. */
  positional: z.boolean(),
  /** Whether zeros stay in BERT's input as `*`. */
  marker: z.boolean(),
  precision: z.enum(PRECISIONS),
});

export type PaperOptions = z.infer<typeof paperOptionsSchema>;

/** Table 1 and equation 15. The paper gives no batch size. */
const PAPER: PaperOptions = {
  units: [3300, 2200, 1200],
  epochs: 10,
  learningRate: 1e-5,
  dropout: 0.5,
  batchSize: 8,
  score: "relu",
  loss: "each",
  positional: true,
  marker: true,
  precision: "fp32",
};

export const PAPER_SYSTEMS = {
  paper: PAPER,
  "paper-tuned": {
    ...PAPER,
    epochs: 5,
    learningRate: 1e-4,
    batchSize: 20,
    score: "linear",
    loss: "any",
  },
  "paper-compact": {
    ...PAPER,
    units: [256, 128, 64],
    learningRate: 1e-3,
    batchSize: 20,
    score: "linear",
  },
} satisfies Record<string, PaperOptions>;

export type PaperSystem = keyof typeof PAPER_SYSTEMS;

/** What the paper leaves open, or is about the encoder. Changing anything else is `paper-tuned`. */
export const OPEN_IN_PAPER: readonly string[] = ["batchSize", "precision"];
