import type { CheckSummary } from "./api/checks";
import type { ChangeKind } from "./api/corrections";
import type { TaskSpec } from "./task";

/** A stretch of editions that pinned one version of a task, or none. */
export interface TaskPeriod {
  /** Null while it was retired. */
  version: string | null;
  firstEdition: number;
  /** Null for the one that lasts until now. */
  lastEdition: number | null;
  since: string;
  /** Of the correction that began it. Null where none was recorded. */
  change: ChangeKind | null;
  note: string | null;
  check: CheckSummary | null;
}

/** What anyone may know of a task that is, or once was, on a board. */
export interface TaskHistory {
  benchmark: { slug: string; name: string };
  task: string;
  retired: boolean;
  heldOut: boolean;
  /** The version that was pinned last. */
  last: { version: string; runnable: boolean } & Pick<
    TaskSpec,
    "title" | "summary" | "paper" | "license" | "subtasks"
  >;
  /** Newest first. */
  periods: TaskPeriod[];
}
