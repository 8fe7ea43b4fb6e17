import { and, eq, ne, notExists, sql, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { isFinal } from "@/lib/contracts/status";
import { entries, runs, submissions, tracks, workspaces } from "@/lib/db";
import { roleIn, type Actor } from "../actor";
import { describeRunTrack, loadBenchmark, type Track } from "../benchmarks/load";
import type { Context } from "../context";
import { runsOn } from "../runs/results";
import { findSubmission, type openSubmission } from "./access";

type Found = Awaited<ReturnType<typeof openSubmission>>;

export function tracksExtending({ db }: Context, { benchmarkId, slug }: Track): Promise<Track[]> {
  return db
    .select()
    .from(tracks)
    .where(and(eq(tracks.benchmarkId, benchmarkId), eq(sql`${tracks.limits} ->> 'extends'`, slug)))
    .orderBy(tracks.position);
}

/**
 * The entry's runs on the board's tasks that have not yet been extended on a track. It is the entry's and not one
 * submission's, or a lab could submit twice and extend only the luckier.
 */
export async function runsToExtend(ctx: Context, { entry, benchmark }: Found, to: Track) {
  const { db } = ctx;
  const { edition } = await loadBenchmark(ctx, benchmark.slug);
  const [later, itsSubmission] = [alias(runs, "later"), alias(submissions, "later_submission")];
  const extended = db
    .select({ id: later.id })
    .from(later)
    .innerJoin(itsSubmission, eq(itsSubmission.id, later.submissionId))
    .innerJoin(entries, eq(entries.id, itsSubmission.entryId))
    .where(and(eq(later.extendsRunId, runs.id), ne(later.status, "cancelled"), eq(entries.trackId, to.id)));
  const open = await db
    .select({ id: runs.id, workspace: workspaces.hash, cancelledAt: submissions.cancelledAt })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .leftJoin(workspaces, eq(workspaces.runId, runs.id))
    .where(and(eq(submissions.entryId, entry.id), ne(runs.status, "cancelled"), notExists(extended)));
  const byId = new Map(open.map((one) => [one.id, one]));
  return (await runsOn(ctx, edition, eq(submissions.entryId, entry.id))).flatMap((run) => {
    const found = byId.get(run.id);
    // A held run of a cancelled submission will never be released.
    if (!found || (run.status === "infrastructure" && found.cancelledAt)) return [];
    return { run, workspace: found.workspace };
  });
}

export type Extendable = Awaited<ReturnType<typeof runsToExtend>>;

/** One that failed before it saved a workspace, or was cancelled part of the way, keeps its failure. */
export const goesOn = ({ run, workspace }: Extendable[number]) =>
  workspace !== null && run.status !== "disqualified";

export function whyNotExtend({ submission, withdrawn }: Found, all: Extendable): string | null {
  if (withdrawn) return "The entry is withdrawn. Restore it first.";
  if (submission.smoke) return "A smoke run cannot be extended. Submit the agent in full.";
  if (submission.finishedAt === null || all.some(({ run }) => !isFinal(run.status)))
    return "All of an entry's runs are extended together, and some have not ended. Wait for them.";
  if (all.some(({ run }) => run.status === "infrastructure"))
    return "All of an entry's runs are extended together, and one is held. Ask a maintainer to release it.";
  if (all.length === 0)
    return "Nothing is left to extend: the entry's runs are already extended on that track, were cancelled, or are on tasks that have since changed.";
  return all.some(goesOn) ? null : "None of the entry's runs left a workspace to go on from.";
}

export async function describeExtensions(ctx: Context, actor: Actor, found: Found) {
  const { id, labId, finishedAt } = found.submission;
  const other = alias(runs, "other");
  async function relatives(linked: SQL) {
    const rows = await ctx.db
      .selectDistinct({ id: other.submissionId })
      .from(runs)
      .innerJoin(other, and(linked, ne(other.status, "cancelled")))
      .where(eq(runs.submissionId, id))
      .orderBy(other.submissionId);
    const seen = [];
    for (const row of rows) {
      const track = (await findSubmission(ctx, actor, row.id))?.track;
      if (track) seen.push({ id: row.id, track: { slug: track.slug, name: track.name } });
    }
    return seen;
  }

  const further = finishedAt ? await tracksExtending(ctx, found.track) : [];
  const extendableTo = [];
  if (further.length > 0 && (await roleIn(ctx, actor, labId)) !== null) {
    for (const track of further)
      if (whyNotExtend(found, await runsToExtend(ctx, found, track)) === null)
        extendableTo.push(describeRunTrack(track));
  }
  return {
    extendableTo,
    extends: found.track.limits?.extends ? await relatives(eq(other.id, runs.extendsRunId)) : [],
    extendedBy: further.length > 0 ? await relatives(eq(other.extendsRunId, runs.id)) : [],
  };
}
