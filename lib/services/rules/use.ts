import { and, count, eq, exists, gt, ne, not } from "drizzle-orm";
import { entries, imports, only, runs, submissions } from "@/lib/db";
import { isEntered } from "../boards/listing";
import { DAY_SEC, secondsFromNow, type Context } from "../context";
import { isRerunSubmission } from "../corrections/is-rerun";

export interface LabOnBenchmark {
  benchmarkId: string;
  labId: string;
}

/** When the submissions, extensions and imports that count were made, oldest first. No balance is kept. */
export async function submissionTimes(
  ctx: Context,
  { benchmarkId, labId }: LabOnBenchmark,
  periodDays: number | null,
): Promise<Date[]> {
  const { db } = ctx;
  const since = periodDays === null ? new Date(0) : secondsFromNow(ctx, -periodDays * DAY_SEC);
  const ran = db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.submissionId, submissions.id), ne(runs.status, "cancelled")));
  const submitted = await db
    .select({ at: submissions.createdAt })
    .from(submissions)
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .where(
      and(
        eq(entries.benchmarkId, benchmarkId),
        eq(submissions.labId, labId),
        eq(submissions.smoke, false),
        gt(submissions.createdAt, since),
        exists(ran),
        not(isRerunSubmission),
      ),
    );
  const imported = await db
    .select({ at: imports.createdAt })
    .from(imports)
    .where(and(eq(imports.benchmarkId, benchmarkId), eq(imports.labId, labId), gt(imports.createdAt, since)));
  return [...submitted, ...imported].map(({ at }) => at).sort((a, b) => a.getTime() - b.getTime());
}

/** Private and withdrawn ones count, or hiding a poor entry would buy another try. */
export async function entryCount(ctx: Context, { benchmarkId, labId }: LabOnBenchmark): Promise<number> {
  const found = await ctx.db
    .select({ count: count() })
    .from(entries)
    .where(and(eq(entries.benchmarkId, benchmarkId), eq(entries.labId, labId), isEntered(ctx)));
  return only(found).count;
}
