import { and, eq, gt, inArray, isNotNull, lte, notExists, sql, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import {
  benchmarks,
  entries,
  labs,
  notices,
  runs,
  submissions,
  taskDrafts,
  tasks,
  taskVersions,
  users,
} from "@/lib/db";
import { secondsFromNow, type Context } from "../context";
import { composeNotices, type DecidedProposal, type News } from "./compose";
import type { RunNoticeKind } from "./notify";

/** What happens meanwhile is gathered into the next mail. */
export const QUIET_SEC = 15 * 60;
/** The waits between them double from a minute, so the last is some 17 hours after the first. */
export const MAX_MAIL_TRIES = 11;
/** Longer than a mail server is waited for. A portal that dies while it sends tries again after this. */
const CLAIM_SEC = 10 * 60;

/** Sends each person one mail of all that is due to them. */
export async function sendNotices(ctx: Context, stop?: AbortSignal): Promise<void> {
  const earlier = alias(notices, "earlier");
  const justMailed = and(eq(earlier.userId, users.id), gt(earlier.sentAt, secondsFromNow(ctx, -QUIET_SEC)));
  const people = await ctx.db
    .selectDistinct({ id: users.id, email: users.email, wanted: users.notices })
    .from(notices)
    .innerJoin(users, eq(users.id, notices.userId))
    .where(
      and(lte(notices.dueAt, ctx.clock.now()), notExists(ctx.db.select().from(earlier).where(justMailed))),
    );
  for (const { id, email, wanted } of people) {
    if (stop?.aborted) return;
    if (wanted && email) await sendTo(ctx, id, email);
    else await ctx.db.delete(notices).where(and(eq(notices.userId, id), isNotNull(notices.dueAt)));
  }
}

const newsOf = ({ db }: Context, these: SQL): Promise<News[]> =>
  db
    .select({
      kind: sql<RunNoticeKind>`${notices.kind}`,
      submissionId: submissions.id,
      agent: entries.name,
      benchmark: benchmarks.name,
      run: { id: runs.id, number: runs.number },
      task: tasks.slug,
    })
    .from(notices)
    .innerJoin(submissions, eq(submissions.id, notices.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId))
    .leftJoin(runs, eq(runs.id, notices.runId))
    .leftJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .leftJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(these)
    .orderBy(notices.id);

const decisionsOf = ({ db }: Context, these: SQL): Promise<DecidedProposal[]> =>
  db
    .select({ stage: taskDrafts.stage, task: taskDrafts.slug, benchmark: benchmarks.name, lab: labs.slug })
    .from(notices)
    .innerJoin(taskDrafts, eq(taskDrafts.id, notices.draftId))
    .innerJoin(benchmarks, eq(benchmarks.id, taskDrafts.benchmarkId))
    .innerJoin(labs, eq(labs.id, taskDrafts.labId))
    .where(these)
    .orderBy(notices.id);

async function sendTo(ctx: Context, userId: string, to: string): Promise<void> {
  const claimed = await ctx.db
    .update(notices)
    .set({ dueAt: secondsFromNow(ctx, CLAIM_SEC), tries: sql`${notices.tries} + 1` })
    .where(and(eq(notices.userId, userId), lte(notices.dueAt, ctx.clock.now())))
    .returning();
  if (claimed.length === 0) return;
  const these = inArray(
    notices.id,
    claimed.map(({ id }) => id),
  );
  const [news, decisions] = [await newsOf(ctx, these), await decisionsOf(ctx, these)];
  // A proposal that was withdrawn just now took its notice with it.
  if (news.length + decisions.length === 0) return;

  try {
    await ctx.mailer.send({ to, ...composeNotices(news, decisions, ctx.policy.publicUrl) });
  } catch (err) {
    const tries = claimed.reduce((fewest, { tries }) => Math.min(fewest, tries), MAX_MAIL_TRIES);
    const dueAt = tries < MAX_MAIL_TRIES ? secondsFromNow(ctx, 60 * 2 ** (tries - 1)) : null;
    await ctx.db.update(notices).set({ dueAt }).where(these);
    ctx.log.warn(
      { err, user: userId, tries },
      dueAt ? "A notice could not be sent" : "A notice was given up",
    );
    return;
  }
  await ctx.db.update(notices).set({ dueAt: null, sentAt: ctx.clock.now() }).where(these);
}
