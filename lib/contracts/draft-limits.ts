import { MB } from "./amounts";
import { TASK_LIMITS, type BundleLimits } from "./bundle-limits";

/** One file that is edited as text. */
export const MAX_EDITED_BYTES = MB;
/** In one request. */
export const MAX_EDITED_FILES = 100;

/** Anyone can make a lab, so what a lab may store unasked is small. */
export const PROPOSAL_LIMITS: BundleLimits = {
  ...TASK_LIMITS,
  maxUploadBytes: 50 * MB,
  maxBytes: 100 * MB,
  maxFiles: 5000,
};

/** Proposals of one lab that are waiting or declined. */
export const MAX_PROPOSALS = 10;
