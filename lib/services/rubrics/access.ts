import { Refusal } from "@/lib/contracts/errors";
import type { RunStatus } from "@/lib/contracts/status";
import { quote } from "@/lib/formats/wording";
import { leavesOf } from "@/lib/scoring/rubric";
import { isMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { openRun } from "../runs/access";
import type { RubricRun } from "./graded";
import { rubricOf } from "./rubric";

/** Whoever sees a run sees its tree and its grades. `readable` says whether they see the words too. */
export async function openRubric(ctx: Context, actor: Actor, id: string) {
  const opened = await openRun(ctx, actor, id);
  const { grader } = opened.task.spec;
  if (grader?.kind !== "rubric") throw new Refusal("not-found", "This run's task is not graded by a rubric.");
  return {
    ...opened,
    runId: id,
    hash: opened.task.hash,
    grader,
    readable: grader.public || isMaintainer(actor),
  };
}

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
