import { desc, eq, sql, type SQL } from "drizzle-orm";
import type { FailureMode } from "@/lib/contracts/failure-modes";
import type { RunMarks, RunReview } from "@/lib/contracts/review";
import { isFinal } from "@/lib/contracts/status";
import { runAudits, runTags } from "@/lib/db";
import type { Context } from "../context";
import type { OpenedRun } from "../runs/access";
import type { RunWithResults } from "../runs/results";
import { isHeldOut } from "./held-out";
import { sharesTrajectories } from "./sharing";

/** For each run whose newest audit is of a grade that was not replaced: the run, itself or a trial, that has that grade. */
export async function standingAudits({ db }: Context, which: SQL): Promise<Map<string, string>> {
  const holder = sql<string | null>`(
    select run_id from grades audited where id = "run_audits"."grade_id"
    and not exists (select from grades later where later.run_id = audited.run_id and later.id > audited.id))`;
  const found = await db
    .selectDistinctOn([runAudits.runId], { runId: runAudits.runId, holder })
    .from(runAudits)
    .where(which)
    .orderBy(runAudits.runId, desc(runAudits.id));
  return new Map(found.flatMap(({ runId, holder }) => (holder ? [[runId, holder] as const] : [])));
}

type Standing = Pick<RunWithResults, "id" | "status" | "gradedAs">;

export const isAudited = (audits: Map<string, string>, { id, status, gradedAs }: Standing) =>
  status === "graded" && audits.get(id) === gradedAs;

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
  const audits = await standingAudits(ctx, eq(runAudits.entryId, entryId));
  const tags = await newestTags(ctx, eq(runTags.entryId, entryId));
  return (run: Standing): { review?: RunReview } => {
    const { id, status } = run;
    const review: RunReview = {
      ...(isAudited(audits, run) && { audited: true }),
      ...(status === "disqualified" && { disqualified: true }),
      ...(tags.has(id) && { failures: tags.get(id) }),
    };
    return Object.keys(review).length > 0 ? { review } : {};
  };
}

export async function describeRunMarks(ctx: Context, opened: OpenedRun): Promise<RunMarks> {
  const { run, entry, task } = opened;
  return {
    audited: isAudited(await standingAudits(ctx, eq(runAudits.runId, run.id)), run),
    heldOut: await isHeldOut(ctx, entry.benchmarkId, task.slug),
    trajectory: await trajectoryAccess(ctx, opened),
  };
}

/** Others wait for a run's end, so that nobody can copy from an agent while it works. */
export async function trajectoryAccess(
  ctx: Context,
  { run, entry, task, submission, canManage }: OpenedRun,
): Promise<RunMarks["trajectory"]> {
  if (canManage) return "readable";
  if (await isHeldOut(ctx, entry.benchmarkId, task.slug)) return "held-out";
  const shared = isFinal(run.status) && !submission.smoke && (await sharesTrajectories(ctx, entry.id));
  return shared ? "readable" : "lab-only";
}
