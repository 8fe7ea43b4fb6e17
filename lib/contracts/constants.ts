// These stand apart from their schemas so that `assay score` need not load zod, which is a tenth of a second.
import type { About, Budget } from "./published";

export const UNKNOWN_BUDGET: Budget = { hours: null, usd: null, hardware: null };

/** In a panel, this measure is the board's own score. */
export const OWN_SCORE = "score";

export const NOTHING_PUBLISHED: About = {
  unit: "score",
  sources: [],
  notes: [],
  humanResults: [],
  panels: [],
};

/** `infrastructure` is kept and shown, and left out of the statistics. */
export const OUTSIDE_STATUSES = ["graded", "failed", "disqualified", "infrastructure"] as const;

export const MAX_NAME_CHARS = 200;
