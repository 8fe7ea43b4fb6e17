/** How much of each kind of work waits for a maintainer. */
export interface AgendaCounts {
  proposals: number;
  drafts: number;
  corrections: number;
  flagged: number;
  replies: number;
  queued: number;
  /** Of those queued, the runs that no runner can take. */
  unserved: number;
  held: number;
  runners: number;
  online: number;
}
