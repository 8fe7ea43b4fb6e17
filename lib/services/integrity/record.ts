import { eq } from "drizzle-orm";
import type { ReviewAct } from "@/lib/contracts/api/integrity";
import { rulingReplies, runAudits, users } from "@/lib/db";
import type { Context } from "../context";
import { readRulings } from "./rulings";

/** Everything that was said and decided about a run, oldest first, with no one's name or words held back. */
export async function recordOf(ctx: Context, runId: string): Promise<ReviewAct[]> {
  const replies = await ctx.db
    .select({ reply: rulingReplies, by: users.name })
    .from(rulingReplies)
    .innerJoin(users, eq(users.id, rulingReplies.userId))
    .where(eq(rulingReplies.runId, runId))
    .orderBy(rulingReplies.id);
  const audits = await ctx.db
    .select({ mark: runAudits, by: users.name })
    .from(runAudits)
    .innerJoin(users, eq(users.id, runAudits.userId))
    .where(eq(runAudits.runId, runId))
    .orderBy(runAudits.id);

  const told = (act: ReviewAct["act"], text: string, by: string | null, at: Date): ReviewAct => ({
    ...{ act, text, by },
    at: at.toISOString(),
  });
  const disputes = (await readRulings(ctx, runId))
    .reverse()
    .flatMap((ruling) => [
      told(ruling.disqualifies ? "disqualified" : "reinstated", ruling.reason, ruling.by, ruling.createdAt),
      ...replies
        .filter(({ reply }) => reply.rulingId === ruling.id)
        .map(({ reply, by }) =>
          told(reply.fromLab ? "replied" : "answered", reply.text, by, reply.createdAt),
        ),
    ]);
  const marks = audits.map(({ mark, by }) =>
    told(mark.gradeId === null ? "unaudited" : "audited", mark.note, by, mark.createdAt),
  );
  return [...disputes, ...marks].sort((a, b) => a.at.localeCompare(b.at));
}

export const lastWordOn = async (ctx: Context, runId: string) =>
  (await recordOf(ctx, runId)).findLast(({ act }) => act !== "audited" && act !== "unaudited") ?? null;
