export const NORMALIZATIONS = ["ratio", "gap", "none"] as const;

export const LEVEL = 0.95;
export const RESAMPLES = 10_000;
export const DEFAULT_SEED = 0;
export const DEFAULT_CAP = 2;
export const MAX_K = 100;

/** Scores this close are equal: the same results summed another way differ in their last bits. */
export const TIE = 1e-9;

export const MIN_TASKS_FOR_INTERVAL = 5;
export const MAX_ROUGH_TASKS = 9;

/** 8 tasks have 6,435 distinct resamples, fewer than would be drawn; 9 have 24,310. */
export const MAX_EXACT_TASKS = 8;
