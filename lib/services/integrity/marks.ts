import { desc, eq, type SQL } from "drizzle-orm";
import type { FailureMode, RunMarks, RunReview } from "@/lib/contracts/review";
import { isFinal, type RunStatus } from "@/lib/contracts/status";
import { grades, runAudits, runTags } from "@/lib/db";
import type { Context } from "../context";
import type { OpenedRun } from "../runs/access";
import { isHeldOut } from "./held-out";
import { sharesTrajectories } from "./sharing";

/** The newest audit of each run that matches, and whether its grade is still the run's newest. */
export async function newestAudits({ db }: Context, which: SQL) {
  const newestGrade = db
    .select({ id: grades.id })
    .from(grades)
    .where(eq(grades.runId, runAudits.runId))
    .orderBy(desc(grades.id))
    .limit(1);
  const found = await db
    .selectDistinctOn([runAudits.runId], {
      runId: runAudits.runId,
      stands: eq(runAudits.gradeId, newestGrade).mapWith(Boolean),
    })
    .from(runAudits)
    .where(which)
    .orderBy(runAudits.runId, desc(runAudits.id));
  return new Set(found.filter(({ stands }) => stands).map(({ runId }) => runId));
}

export async function newestTags({ db }: Context, which: SQL): Promise<Map<string, FailureMode[]>> {
  const found = await db
    .selectDistinctOn([runTags.runId], { runId: runTags.runId, modes: runTags.modes })
    .from(runTags)
    .where(which)
    .orderBy(runTags.runId, desc(runTags.id));
  return new Map(found.flatMap(({ runId, modes }) => (modes ? [[runId, modes] as const] : [])));
}

/** Gives the `review` key of each of an entry's runs in a board's data. It is absent where there is nothing to say. */
export async function reviewsOf(ctx: Context, entryId: string) {
  const audited = await newestAudits(ctx, eq(runAudits.entryId, entryId));
  const tags = await newestTags(ctx, eq(runTags.entryId, entryId));
  return ({ id, status }: { id: string; status: RunStatus }): { review?: RunReview } => {
    const review: RunReview = {
      ...(status === "graded" && audited.has(id) && { audited: true }),
      ...(status === "disqualified" && { disqualified: true }),
      ...(tags.has(id) && { failures: tags.get(id) }),
    };
    return Object.keys(review).length > 0 ? { review } : {};
  };
}

export async function describeRunMarks(ctx: Context, opened: OpenedRun): Promise<RunMarks> {
  const { run, entry, task } = opened;
  const heldOut = await isHeldOut(ctx, entry.benchmarkId, task.slug);
  const audited = await newestAudits(ctx, eq(runAudits.runId, run.id));
  return {
    audited: run.status === "graded" && audited.has(run.id),
    heldOut,
    trajectory: await trajectoryAccess(ctx, opened, heldOut),
  };
}

/** Others wait for a run's end, so that nobody can copy from an agent while it works. */
export async function trajectoryAccess(
  ctx: Context,
  { run, entry, submission, canManage }: OpenedRun,
  heldOut: boolean,
): Promise<RunMarks["trajectory"]> {
  if (canManage) return "readable";
  if (heldOut) return "held-out";
  const shared = isFinal(run.status) && !submission.smoke && (await sharesTrajectories(ctx, entry.id));
  return shared ? "readable" : "lab-only";
}
