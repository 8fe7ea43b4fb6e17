/** What people are told of by e-mail, the most pressing first. */
export const NOTICE_KINDS = [
  "disqualified",
  "paused",
  "rerun",
  "held",
  "replied",
  "answered",
  "reinstated",
  "lost",
  "finished",
  "decided",
] as const;
