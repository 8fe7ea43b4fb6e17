import type { Bell } from "./bell";

/** Something that can run a statement: the database, or the transaction that a job belongs to. */
export type RunSql = (text: string, values: unknown[]) => Promise<unknown[]>;

/** Message ids that wait to be delivered. */
export interface DeliveryQueue {
  /** The job commits or rolls back with whatever `runSql` is part of. */
  add(runSql: RunSql, messageId: string): Promise<void>;
  /** Call after a commit, so that the job does not wait for the next poll. */
  wake(): void;
  bell: Bell;
}
