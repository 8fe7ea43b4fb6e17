import { and, eq, gt, ne } from "drizzle-orm";
import type { LogPage } from "@/lib/contracts/api/runs";
import { isFinal } from "@/lib/contracts/status";
import { attempts, logChunks } from "@/lib/db";
import { isMaintainer, notFound, type Actor } from "../actor";
import type { Context } from "../context";
import { openRun } from "./access";

export async function readLogs(
  ctx: Context,
  actor: Actor,
  id: string,
  { after, limit }: { after: number; limit: number },
): Promise<LogPage> {
  // The status is read first: nothing is logged once a run is final, so `complete` can then be trusted.
  const { run, task, canManage } = await openRun(ctx, actor, id);
  if (!canManage) throw notFound("log");
  // Where the agent's code runs beside the answers, it could print them.
  const hidesGrader = task.spec.isolation === "shared" && !isMaintainer(actor);
  const rows = await ctx.db
    .select({ id: logChunks.id, attempt: attempts.number, source: logChunks.source, text: logChunks.text })
    .from(logChunks)
    .innerJoin(attempts, eq(attempts.id, logChunks.attemptId))
    .where(
      and(
        eq(logChunks.runId, id),
        gt(logChunks.id, after),
        hidesGrader ? ne(logChunks.source, "grader") : undefined,
      ),
    )
    .orderBy(logChunks.id)
    .limit(limit + 1);

  const page = rows.slice(0, limit);
  const more = rows.length > limit;
  return {
    chunks: page.map(({ attempt, source, text }) => ({ attempt, source, text })),
    next: page.at(-1)?.id ?? after,
    more,
    complete: isFinal(run.status) && !more,
  };
}
