import { and, desc, eq } from "drizzle-orm";
import type { AuditRequest, AuditView } from "@/lib/contracts/api/papers";
import { AUDIT_FLAGS } from "@/lib/contracts/papers";
import { only, paperAudits, users } from "@/lib/db";
import type { UserActor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";

export type Audited = { entryId: string } & ({ runId: string } | { outsideRunId: number });

const SHOWN = 100;

/** Newest first. A maintainer's name is for the lab that is audited, and not for everyone. */
export async function auditsOf({ db }: Context, paper: Audited, withNames: boolean): Promise<AuditView[]> {
  const ofRun =
    "runId" in paper ? eq(paperAudits.runId, paper.runId) : eq(paperAudits.outsideRunId, paper.outsideRunId);
  const { id, flags, note, createdAt } = paperAudits;
  const found = await db
    .select({ id, flags, note, createdAt, by: users.name })
    .from(paperAudits)
    .innerJoin(users, eq(users.id, paperAudits.userId))
    .where(and(eq(paperAudits.entryId, paper.entryId), ofRun))
    .orderBy(desc(id))
    .limit(SHOWN);
  return found.map((row) => ({
    ...row,
    by: withNames ? row.by : null,
    createdAt: row.createdAt.toISOString(),
  }));
}

export function recordAudit(ctx: Context, by: UserActor, paper: Audited, request: AuditRequest) {
  const flags = AUDIT_FLAGS.filter((flag) => request.flags.includes(flag));
  return transact(ctx, async (ctx): Promise<AuditView> => {
    const { id, note, createdAt } = only(
      await ctx.db
        .insert(paperAudits)
        .values({ ...paper, userId: by.userId, flags, note: request.note, createdAt: ctx.clock.now() })
        .returning(),
    );
    const subject = "runId" in paper ? paper.runId : paper.entryId;
    await audit(ctx, by, "paper.audited", subject, { ...paper, audit: id, flags });
    const { name } = only(
      await ctx.db.select({ name: users.name }).from(users).where(eq(users.id, by.userId)),
    );
    return { id, flags, note, by: name, createdAt: createdAt.toISOString() };
  });
}
