import { and, eq, type SQL } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { entries } from "@/lib/db";
import { requireUser, type Actor } from "../actor";
import { transact, type Context, type Transaction } from "../context";
import { auditEntryAct } from "../ledger/audit-entry";
import { lockOwnEntry } from "./access";

/** `by` is null where an embargo has run out. */
export async function publishWhere(ctx: Transaction, by: { userId: string } | null, which: SQL) {
  const published = await ctx.db
    .update(entries)
    .set({ visibility: "public", embargoUntil: null })
    .where(and(which, eq(entries.visibility, "private")))
    .returning({ id: entries.id });
  for (const { id } of published)
    await auditEntryAct(ctx, by, "entry.published", id, by ? {} : { embargo: true });
}

export async function publishEntry(ctx: Context, actor: Actor, id: string) {
  const user = requireUser(actor);
  return transact(ctx, async (ctx) => {
    const { withdrawn } = await lockOwnEntry(ctx, user, id, "publish it");
    if (withdrawn) throw new Refusal("conflict", "This entry is withdrawn. Restore it first.");
    await publishWhere(ctx, user, eq(entries.id, id));
    return DONE;
  });
}
