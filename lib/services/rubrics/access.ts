import { Refusal } from "@/lib/contracts/errors";
import type { RunStatus } from "@/lib/contracts/status";
import { quote } from "@/lib/formats/wording";
import { leavesOf } from "@/lib/scoring/rubric";
import { isMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { isHeldOut } from "../integrity/held-out";
import { openRun } from "../runs/access";
import type { RunWithResults } from "../runs/results";
import type { RubricRun } from "./graded";
import { rubricOf } from "./rubric";

/** Whoever sees a run sees its tree and its grades. `readable` says whether they see the words too. */
export async function openRubric(ctx: Context, actor: Actor, id: string) {
  const opened = await openRun(ctx, actor, id);
  const { grader } = opened.task.spec;
  if (grader?.kind !== "rubric") throw new Refusal("not-found", "This run's task is not graded by a rubric.");
  const { run, entry, task, canManage } = opened;
  const shown = grader.public && (canManage || !(await isHeldOut(ctx, entry.benchmarkId, task.slug)));
  return { ...opened, runId: judgedAs(run), hash: task.hash, grader, readable: shown || isMaintainer(actor) };
}

const NO_RUN = "00000000-0000-0000-0000-000000000000";

/** The run that holds its verdicts and overrides. Those on an earlier rubric say nothing of this one's leaves. */
export const judgedAs = ({ gradedAs, owesRegrade }: RunWithResults) => (owesRegrade ? NO_RUN : gradedAs);

export async function findLeaf(ctx: Context, { hash, grader }: RubricRun, path: string) {
  const leaf = leavesOf(await rubricOf(ctx, hash, grader)).find((one) => one.path === path);
  if (leaf) return leaf;
  throw new Refusal(
    "not-found",
    `The rubric has no leaf ${quote(path)} that counts. A leaf's path is like 2.1.4.`,
  );
}

/** A run that has a score from its tree, or may yet get one. */
export const restsOnTree = (status: RunStatus) => !["failed", "disqualified", "cancelled"].includes(status);
