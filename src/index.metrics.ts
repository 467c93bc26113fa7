export {
  type CoreferenceScores,
  type Scorable,
  score,
  type ScoreOptions,
} from "./experiments/score.js";
export type { Scores } from "./metrics/resolution.js";
