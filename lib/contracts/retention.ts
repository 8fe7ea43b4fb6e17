/** The files of a run that a retention rule can take. */
export const EXPIRING_KINDS = ["checkpoint", "logs", "reproduction", "workspace"] as const;
export type ExpiringKind = (typeof EXPIRING_KINDS)[number];
