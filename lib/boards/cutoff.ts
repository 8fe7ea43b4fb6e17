import type { BoardEntry } from "@/lib/contracts/api/boards";
import type { DataEntry, DataTask } from "@/lib/contracts/board-data";
import { latestDay } from "@/lib/contracts/ledger";

type Dated = readonly Pick<DataTask, "slug" | "paperDate">[];

/** Those whose source papers a model with this cut-off may have been trained on. */
export const tasksOlderThan = (cutoff: string, tasks: Dated) =>
  tasks.filter(({ paperDate }) => paperDate && paperDate < latestDay(cutoff)).map(({ slug }) => slug);

/** Null where the question does not arise: no task dates its paper, or the entry has no model. */
export function cutoffOf(
  tasks: Dated,
  { model, trainingCutoff }: Pick<DataEntry, "model" | "trainingCutoff">,
): BoardEntry["cutoff"] {
  if (!tasks.some(({ paperDate }) => paperDate)) return null;
  if (trainingCutoff === undefined) return model === null ? null : { date: null, laterThan: [] };
  return { date: trainingCutoff, laterThan: tasksOlderThan(trainingCutoff, tasks) };
}
