import { eq } from "drizzle-orm";
import type { GradeNotes } from "@/lib/contracts/findings";
import { grades, only, taskVersions } from "@/lib/db";
import { rubricResults } from "@/lib/formats/rubric-task";
import { rubricMeasures, scoreRubric } from "@/lib/scoring/rubric";
import type { Transaction } from "../context";
import { lastGradeOf } from "../runs/last-grade";
import { finishRun, type Run } from "../runs/settle";
import { gradedTreeOf, overridesOf } from "./graded";

/** Adds the grade that a run's tree gives now. False, and none is added, while a leaf that counts lacks one. */
export async function regrade(ctx: Transaction, run: Run): Promise<boolean> {
  const { db, clock } = ctx;
  const { id: runId, taskVersionId } = run;
  const { hash, spec } = only(await db.select().from(taskVersions).where(eq(taskVersions.id, taskVersionId)));
  const { grader } = spec;
  if (grader?.kind !== "rubric") return false;
  const { tree, overrides, prompt } = await gradedTreeOf(ctx, { runId, hash, grader });
  const { score } = scoreRubric(tree);
  if (score === null) return false;

  const last = await lastGradeOf(ctx, runId);
  const notes: GradeNotes = {
    ...last?.notes,
    judges: prompt ? [{ role: "judge", model: grader.model, prompt }] : last?.notes?.judges,
    measures: rubricMeasures(tree),
    overridden: overrides.size,
  };
  const results = rubricResults(spec, score);
  await db.insert(grades).values({ runId, taskVersionId, results, notes, createdAt: clock.now() });
  return true;
}

/**
 * A runner knows nothing of overrides, so they are applied again when an attempt ends. True if the run is then graded,
 * as it is even where the attempt could not grade the leaves that a maintainer has.
 */
export async function finishByOverrides(ctx: Transaction, run: Run): Promise<boolean> {
  if ((await overridesOf(ctx, run.id)).standing.size === 0 || !(await regrade(ctx, run))) return false;
  await finishRun(ctx, run, "graded", null);
  return true;
}
