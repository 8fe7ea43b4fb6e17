import { and, eq, isNull } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { entries, submissions, withdrawals } from "@/lib/db";
import { requireUser, type Actor } from "../actor";
import { transact, type Context } from "../context";
import { lockEntry } from "../entries/access";
import { auditEntryAct } from "./audit-entry";
import { isRankedRunOf } from "./tally";
import { endWithdrawal, isOpenWithdrawalOf, returnEntry } from "./withdrawals";

/** Withdrawing it again changes nothing. */
export async function withdrawEntry(ctx: Context, actor: Actor, id: string, { reason }: { reason?: string }) {
  const user = requireUser(actor);
  return transact(ctx, async (ctx) => {
    const { withdrawn, entered, inLab } = await lockEntry(ctx, user, id, "withdraw it");
    if (withdrawn) return DONE;
    if (!entered) {
      throw new Refusal("conflict", "This entry has no run that counts, so there is nothing to withdraw.");
    }
    if (!inLab && !reason) {
      throw new Refusal(
        "invalid",
        "reason: is required to withdraw another lab's entry. Its marker shows it.",
      );
    }
    if (await ctx.db.$count(submissions, and(isRankedRunOf(id), isNull(submissions.finishedAt)))) {
      throw new Refusal(
        "conflict",
        "Some of this entry's runs have not ended. Wait for them, or cancel them.",
      );
    }
    // This waits for an embargo that is being lifted right now, and so reads what that leaves.
    const [entry] = await ctx.db
      .update(entries)
      .set({ embargoUntil: null })
      .where(eq(entries.id, id))
      .returning();
    const byMaintainer = !inLab;
    const wasPublic = entry?.visibility === "public";
    await ctx.db
      .insert(withdrawals)
      .values({ entryId: id, byMaintainer, wasPublic, reason, createdAt: ctx.clock.now() });
    await auditEntryAct(ctx, user, "entry.withdrawn", id, { reason, byMaintainer });
    return DONE;
  });
}

export async function restoreEntry(ctx: Context, actor: Actor, id: string) {
  const user = requireUser(actor);
  return transact(ctx, async (ctx) => {
    const { inLab } = await lockEntry(ctx, user, id, "restore it");
    const [open] = await ctx.db.select().from(withdrawals).where(isOpenWithdrawalOf(id));
    if (open && !open.byMaintainer && !inLab) {
      throw new Refusal("forbidden", "Its lab withdrew this entry, so only its lab can restore it.");
    }
    await (user.maintainer ? endWithdrawal : returnEntry)(ctx, user, id);
    return DONE;
  });
}
