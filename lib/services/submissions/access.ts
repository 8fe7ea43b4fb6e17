import { and, eq, exists, notInArray } from "drizzle-orm";
import type { SubmissionSummary } from "@/lib/contracts/api/submissions";
import type { SubmissionStatus } from "@/lib/contracts/status";
import { benchmarks, entries, labs, runs, submissions, tracks } from "@/lib/db";
import { canManage, notFound, type Actor } from "../actor";
import { isListed } from "../boards/listing";
import type { Context } from "../context";

export function selectSubmissions(ctx: Context) {
  const begun = and(eq(runs.submissionId, submissions.id), notInArray(runs.status, ["queued", "cancelled"]));
  return ctx.db
    .select({
      submission: submissions,
      entry: entries,
      track: tracks,
      lab: { slug: labs.slug, name: labs.name },
      benchmark: { slug: benchmarks.slug, name: benchmarks.name },
      begun: exists(ctx.db.select({ id: runs.id }).from(runs).where(begun)).mapWith(Boolean),
      listed: isListed(ctx).mapWith(Boolean),
    })
    .from(submissions)
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .innerJoin(labs, eq(labs.id, entries.labId))
    .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId));
}

type SubmissionRow = Awaited<ReturnType<typeof selectSubmissions>>[number];

/** Anyone sees the submissions behind a listed entry, but for smoke runs. The rest are the lab's. */
export async function findSubmission(ctx: Context, actor: Actor, id: string) {
  const [row] = await selectSubmissions(ctx).where(eq(submissions.id, id));
  if (!row) return undefined;
  const manages = await canManage(ctx, actor, row.entry.labId);
  return manages || (row.listed && !row.submission.smoke) ? { ...row, canManage: manages } : undefined;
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
  return {
    id: submission.id,
    status: statusOf(row),
    smoke: submission.smoke,
    createdAt: submission.createdAt.toISOString(),
    finishedAt: submission.finishedAt?.toISOString() ?? null,
    benchmark,
    lab,
    entry: { id, name, model: model || null, agentHash: agentHash!, visibility, sandboxed },
  };
}
