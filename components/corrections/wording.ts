import { counted } from "@/lib/contracts/amounts";
import type { ChangeKind, CorrectionStatus, EditionSummary } from "@/lib/contracts/api/corrections";

export const CHANGE_WORDS: Record<ChangeKind, { done: string; means: string }> = {
  rescore: {
    done: "rescored",
    means: "Runs keep their raw values, and are scored against the new baselines and references.",
  },
  regrade: {
    done: "regraded",
    means: "The new grader grades each run’s saved workspace. No agent runs again.",
  },
  rerun: {
    done: "run again",
    means: "Each entry runs the task again, with the same seeds.",
  },
  added: { done: "added", means: "An entry is unranked until it has runs on the new task." },
  retired: { done: "retired", means: "Its runs are kept, and stop counting." },
};

const REPLACED = {
  done: "replaced",
  means: "Its runs were not carried over, so an entry is unranked until it has runs on the new version.",
};

/** A push and the catalog replace a task without running it again. */
export const meaningOf = (kind: ChangeKind, source: EditionSummary["source"]) =>
  source !== "correction" && kind === "rerun" ? REPLACED : CHANGE_WORDS[kind];

export const STATUS_NAMES: Record<CorrectionStatus, string> = {
  estimated: "regrade not started",
  regrading: "regrading",
  blocked: "regrade held",
  ready: "ready to apply",
  outdated: "outdated",
  applied: "applied",
  discarded: "discarded",
};

type Changed = Pick<EditionSummary, "changes" | "rules">;

const describeRules = ({ normalization, floor }: NonNullable<Changed["rules"]>["after"]) =>
  `${normalization} with ${floor === null ? "no floor" : `a floor of ${floor}`}`;

export const describeRulesChange = ({ before, after }: NonNullable<Changed["rules"]>) =>
  `The normalization goes from ${describeRules(before)} to ${describeRules(after)}.`;

/** "Forecasting (regrade)", or "3 tasks (regrade, added)". */
export function titleOf({ changes, rules }: Changed): string {
  const kinds = [...new Set(changes.map(({ kind }) => kind))].join(", ");
  const tasks = changes.length === 1 ? changes[0]!.title : counted(changes.length, "task");
  if (changes.length === 0) return rules ? "Scoring rules" : "The order of tasks";
  return `${tasks} (${kinds})${rules ? ", and scoring rules" : ""}`;
}
