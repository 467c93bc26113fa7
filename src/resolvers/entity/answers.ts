/** A link as an answer, with the probability, calibrated on dev, that the answer is right. */
import { compareSpans } from "../../document/text.js";
import { type Calibration, calibrated } from "../../learning/calibration.js";
import { sum } from "../../support/collections.js";
import type { LinkedZero } from "../resolver.js";
import type { Link } from "./links.js";

/** Each kind of answer has a calibration of its own, with this many inputs. */
export const CALIBRATIONS = { "gold-azp": 1, "gold-zeros": 1, text: 2, "text-none": 2 } as const;
export type CalibrationName = keyof typeof CALIBRATIONS;
export type Calibrations = Readonly<Record<CalibrationName, Calibration>>;

/** What is known of a zero: that it has an antecedent, that it exists, or the tagger's belief. */
export type Knowledge = "anaphoric" | "real" | { readonly confidence: number };

export interface Verdict {
  /** Undefined for "no antecedent". */
  readonly best: Link["best"];
  /** Absent where nothing reports the probability. */
  readonly calibration?: CalibrationName;
  readonly probabilities: readonly number[];
}

export function verdictOf({ best, none }: Link, known: Knowledge): Verdict {
  if (known === "anaphoric") {
    const probabilities = [best ? best.share / (1 - none || 1) : 0];
    return { best, probabilities, calibration: best && "gold-azp" };
  }
  const answer = best && best.share > none ? best : undefined;
  const share = answer?.share ?? none;
  if (known === "real")
    return { best: answer, probabilities: [share], calibration: answer && "gold-zeros" };
  const probabilities = [share, known.confidence];
  return { best: answer, probabilities, calibration: answer ? "text" : "text-none" };
}

/** The chosen phrase's score is the answer's probability. The others share what is left. */
export function answerOf(link: Link, known: Knowledge, calibrations: Calibrations): LinkedZero {
  const { best, calibration, probabilities } = verdictOf(link, known);
  const probability = calibration
    ? calibrated(calibrations[calibration], probabilities)
    : link.none;
  const members = [...link.shares.keys()].sort((a, b) => compareSpans(a.phrase!, b.phrase!));
  const others = members.map((member) => (member === best?.member ? 0 : link.shares.get(member)!));
  const rest = sum(others) + (best && known !== "anaphoric" ? link.none : 0);
  const scale = (1 - probability) / (rest || 1);
  return {
    candidates: members.map(({ phrase }) => phrase!),
    // Rounded, or a record would be mostly the digits of shares that are all but 0.
    scores: members.map((member, at) =>
      member === best?.member ? probability : Number((others[at]! * scale).toFixed(4)),
    ),
    chosen: best ? members.indexOf(best.member) : null,
    probability,
    chain: best?.chain() ?? [],
  };
}
