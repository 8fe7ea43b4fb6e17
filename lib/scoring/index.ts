export { computeBoard, floorGuard } from "./board";
export { checkRules, problemsOfTask } from "./check";
export {
  DEFAULT_CAP,
  DEFAULT_SEED,
  LEVEL,
  MAX_K,
  MIN_TASKS_FOR_INTERVAL,
  MAX_ROUGH_TASKS,
  NORMALIZATIONS,
  RESAMPLES,
  TIE,
} from "./constants";
export { wilson } from "./distributions";
export { ScoringError } from "./errors";
export { noInterval } from "./interval";
export { floorOf, normalize, scaleProblems } from "./normalize";
export { compareText } from "./order";
export { rankRows } from "./rank";
export { baselineScore, own, referenceScore, scoreRun, TaskScorer } from "./run";
export { SORT_KEYS } from "./sort";
export { aggregate, bestAtK, iqm, mean, median, runsNeeded, taskScore } from "./statistics";
export { Summariser } from "./summary";
export type * from "./types";
export { checkView, INTERVAL_METHODS, parseStat, statK, statLabel, statWord } from "./view";
