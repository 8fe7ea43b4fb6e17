import { and, eq, exists, or } from "drizzle-orm";
import { memberships, notices, only, runs, submissions, users } from "@/lib/db";
import { isPlaceholder } from "../accounts/sign-in-links";
import type { Transaction } from "../context";

export type MailNotice = typeof notices.$inferSelect;
export type RunNoticeKind = Exclude<MailNotice["kind"], "decided">;

interface Sender {
  labId: string;
  userId: string | null;
}

/** It takes no reason: a runner's or a provider's words may quote a key, so they stay on the run's page. */
export async function notifyLab(
  ctx: Transaction,
  { runId, kind }: { runId: string; kind: Exclude<RunNoticeKind, "finished"> },
): Promise<void> {
  const found = await ctx.db
    .select({ submission: submissions })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(eq(runs.id, runId));
  const { submission } = only(found);
  await enqueue(ctx, submission, kind, { submissionId: submission.id, runId });
}

/** Call when a submission's last run has ended. A smoke run or a cancel is no news to whoever asked for it. */
export async function notifyFinished(ctx: Transaction, submissionId: string): Promise<void> {
  const submission = only(await ctx.db.select().from(submissions).where(eq(submissions.id, submissionId)));
  if (!submission.smoke && !submission.cancelledAt)
    await enqueue(ctx, submission, "finished", { submissionId });
}

/** Call when a maintainer accepts, declines or discards a task that a lab proposed. */
export async function notifyDecided(
  ctx: Transaction,
  { id, labId, userId }: { id: string; labId: string | null; userId: string | null },
): Promise<void> {
  if (labId) await enqueue(ctx, { labId, userId }, "decided", { draftId: id });
}

/** For the lab's owners and whoever sent it. Maintainers hear of what only they can act on. */
async function enqueue(
  ctx: Transaction,
  sender: Sender,
  kind: MailNotice["kind"],
  about: Partial<Pick<MailNotice, "submissionId" | "runId" | "draftId">>,
) {
  const concerned = ctx.db
    .select()
    .from(memberships)
    .where(
      and(
        eq(memberships.labId, sender.labId),
        eq(memberships.userId, users.id),
        or(eq(memberships.role, "owner"), sender.userId ? eq(users.id, sender.userId) : undefined),
      ),
    );
  const ofLab = kind === "replied" ? undefined : exists(concerned);
  const maintainers = kind === "held" || kind === "replied" ? users.maintainer : undefined;
  const people = await ctx.db
    .select({ userId: users.id, email: users.email })
    .from(users)
    .where(and(users.notices, or(ofLab, maintainers)))
    .orderBy(users.id);
  const now = ctx.clock.now();
  const rows = people
    .filter(({ email }) => email !== null && !isPlaceholder(email))
    .map(({ userId }) => ({ userId, kind, ...about, createdAt: now, dueAt: now }));
  if (rows.length > 0) await ctx.db.insert(notices).values(rows).onConflictDoNothing();
}
