export const OPEN_RUN_STATUSES = ["queued", "running", "paused", "grading"] as const;

/** `cancelled` was cancelled while queued and is no run. `infrastructure` is held after our own faults. */
export const FINAL_RUN_STATUSES = [
  "graded",
  "failed",
  "disqualified",
  "infrastructure",
  "cancelled",
] as const;

export const RUN_STATUSES = [...OPEN_RUN_STATUSES, ...FINAL_RUN_STATUSES] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export const isFinal = (status: RunStatus) => (FINAL_RUN_STATUSES as readonly string[]).includes(status);

/** Whether a run in this state enters the statistics, with a result or as a missing one. */
export const isCounted = (status: RunStatus) => ["graded", "failed", "disqualified"].includes(status);

/** `offered`, `accepted` and `started` hold a lease. `lost` let it lapse. */
export const ATTEMPT_STATES = [
  "offered",
  "accepted",
  "started",
  "graded",
  "failed",
  "infrastructure",
  "lost",
  "cancelled",
] as const;

export const SUBMISSION_STATUSES = ["queued", "running", "finished", "cancelled"] as const;
export type SubmissionStatus = (typeof SUBMISSION_STATUSES)[number];

export const PROVENANCES = ["runner", "self-reported", "reported"] as const;
export const VISIBILITIES = ["public", "private"] as const;
export const ROLES = ["owner", "member"] as const;
export type Role = (typeof ROLES)[number];

/** The gravest first. It says how bad the act would be if a person confirmed it, and not how sure the detector is. */
export const SEVERITIES = ["critical", "major", "moderate"] as const;
export type Severity = (typeof SEVERITIES)[number];
