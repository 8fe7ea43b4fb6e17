import { and, eq, exists, notInArray, sql } from "drizzle-orm";
import type { SubmissionSummary } from "@/lib/contracts/api/submissions";
import type { Unit } from "@/lib/contracts/published";
import type { SubmissionStatus } from "@/lib/contracts/status";
import { benchmarks, entries, labs, runs, submissions, tracks } from "@/lib/db";
import { canManage, notFound, type Actor } from "../actor";
import { isPublic, isWithdrawn } from "../boards/listing";
import type { Context } from "../context";
import { asReviewer } from "../ledger/review-access";

export function selectSubmissions(ctx: Context) {
  const begun = and(eq(runs.submissionId, submissions.id), notInArray(runs.status, ["queued", "cancelled"]));
  return ctx.db
    .select({
      submission: submissions,
      entry: entries,
      track: tracks,
      lab: { slug: labs.slug, name: labs.name },
      benchmark: { slug: benchmarks.slug, name: benchmarks.name },
      unit: sql<Unit>`coalesce(${benchmarks.about} ->> 'unit', 'score')`,
      begun: exists(ctx.db.select({ id: runs.id }).from(runs).where(begun)).mapWith(Boolean),
      isPublic: isPublic(ctx).mapWith(Boolean),
      withdrawn: isWithdrawn(ctx).mapWith(Boolean),
    })
    .from(submissions)
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .innerJoin(labs, eq(labs.id, entries.labId))
    .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId));
}

type SubmissionRow = Awaited<ReturnType<typeof selectSubmissions>>[number];

/** Whoever may read an entry sees the submissions behind it, but for smoke runs. The rest are the lab's. */
export async function findSubmission(ctx: Context, actor: Actor, id: string) {
  const [row] = await selectSubmissions(ctx).where(eq(submissions.id, id));
  if (!row) return undefined;
  if (await canManage(ctx, actor, row.entry.labId)) return { ...row, canManage: true };
  if (row.submission.smoke) return undefined;
  const shown = row.isPublic ? {} : await asReviewer(ctx, actor, row.entry.id);
  return shown && { ...row, ...shown, canManage: false };
}

export async function openSubmission(ctx: Context, actor: Actor, id: string) {
  const found = await findSubmission(ctx, actor, id);
  if (!found) throw notFound("submission");
  return found;
}

function statusOf({ submission, begun }: SubmissionRow): SubmissionStatus {
  if (submission.finishedAt) return submission.cancelledAt ? "cancelled" : "finished";
  return begun ? "running" : "queued";
}

export function summarizeSubmission(row: SubmissionRow): SubmissionSummary {
  const { submission, lab, benchmark } = row;
  const { id, name, model, agentHash, visibility, sandboxed } = row.entry;
  const embargoUntil = visibility === "private" ? (row.entry.embargoUntil?.toISOString() ?? null) : null;
  return {
    id: submission.id,
    status: statusOf(row),
    smoke: submission.smoke,
    trial: submission.trial,
    createdAt: submission.createdAt.toISOString(),
    finishedAt: submission.finishedAt?.toISOString() ?? null,
    benchmark,
    lab,
    entry: {
      id,
      name,
      model: model || null,
      agentHash: agentHash!,
      visibility,
      sandboxed,
      embargoUntil,
      withdrawn: row.withdrawn,
    },
  };
}
