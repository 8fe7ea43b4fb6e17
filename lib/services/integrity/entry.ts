import { and, desc, eq, exists, isNotNull } from "drizzle-orm";
import type { EntryReviewView } from "@/lib/contracts/api/integrity";
import { flagRulings, rulingReplies, runAudits, runs, submissions, tasks, taskVersions } from "@/lib/db";
import { isMaintainer, roleIn, type Actor } from "../actor";
import type { Context } from "../context";
import { openEntry } from "../entries/access";
import { isRankedRunOf } from "../ledger/tally";
import { countOpenFlags } from "./audits";
import { resultsOnBoard, revisionOf } from "./entry-runs";
import { sharesTrajectories } from "./sharing";

export async function getEntryReview(ctx: Context, actor: Actor, id: string): Promise<EntryReviewView> {
  const { entry, benchmarkSlug } = await openEntry(ctx, actor, id);
  const here = !entry.outside;
  return {
    disqualified: await disqualifiedRuns(ctx, id),
    lastAudit: await lastAudit(ctx, id),
    sharesTrajectories: here ? await sharesTrajectories(ctx, id) : null,
    canShare: here && (await roleIn(ctx, actor, entry.labId)) !== null,
    maintainer: here && isMaintainer(actor) ? await forMaintainers(ctx, id, benchmarkSlug) : null,
  };
}

function disqualifiedRuns({ db }: Context, entryId: string) {
  const replies = db.select().from(rulingReplies).where(eq(rulingReplies.rulingId, flagRulings.id));
  return db
    .selectDistinctOn([runs.position], {
      run: runs.id,
      task: tasks.slug,
      number: runs.number,
      reason: flagRulings.reason,
      replied: exists(replies).mapWith(Boolean),
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .innerJoin(flagRulings, eq(flagRulings.runId, runs.id))
    .where(and(isRankedRunOf(entryId), eq(runs.status, "disqualified")))
    .orderBy(runs.position, desc(flagRulings.id));
}

async function lastAudit({ db }: Context, entryId: string) {
  const [last] = await db
    .select({ note: runAudits.note, at: runAudits.createdAt })
    .from(runAudits)
    .innerJoin(runs, eq(runs.id, runAudits.runId))
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(and(isRankedRunOf(entryId), isNotNull(runAudits.gradeId)))
    .orderBy(desc(runAudits.id))
    .limit(1);
  return last ? { note: last.note, at: last.at.toISOString() } : null;
}

async function forMaintainers(ctx: Context, entryId: string, benchmark: string) {
  const found = await resultsOnBoard(ctx, benchmark, entryId);
  return { results: found.length, openFlags: await countOpenFlags(ctx, found), revision: revisionOf(found) };
}
