import type { TaskChange } from "@/lib/contracts/api/corrections";
import type { UserActor } from "../actor";
import type { Benchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { planJudging } from "../pushes/judging";
import type { Version } from "./content";

/** The lab that is to pay the judges of these changes, by the rule of a push. Null if it is the one that pays now. */
export async function newPayer(
  ctx: Context,
  user: UserActor,
  { judgeLabId: currentId, edition }: Benchmark,
  {
    changes,
    versions,
    named,
  }: { changes: TaskChange[]; versions: readonly Version[]; named?: string | undefined },
): Promise<string | null> {
  const graderOf = (tasks: readonly Version[], task: string) =>
    JSON.stringify(tasks.find(({ slug }) => slug === task)?.spec.grader);
  const judged = changes.filter(
    ({ task, kind }) => kind !== "rescore" || graderOf(versions, task) !== graderOf(edition.tasks, task),
  );
  const specs = versions
    .filter(({ slug }) => judged.some(({ task }) => task === slug))
    .map(({ spec }) => spec);
  const judging = await planJudging(ctx, user, specs, { named, currentId, newEdition: true });
  return judging && judging.lab.id !== currentId ? judging.lab.id : null;
}
