import { and, desc, eq, isNull, type SQL } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import type { Marker, Withdrawal } from "@/lib/contracts/ledger";
import { entries, labs, tracks, withdrawals } from "@/lib/db";
import type { Context, Transaction } from "../context";
import { auditEntryAct } from "./audit-entry";

export const isOpenWithdrawalOf = (entryId: string) =>
  and(eq(withdrawals.entryId, entryId), isNull(withdrawals.returnedAt));

function describe(row: typeof withdrawals.$inferSelect): Withdrawal {
  return {
    at: row.createdAt.toISOString(),
    by: row.byMaintainer ? "maintainer" : "lab",
    reason: row.reason,
    returnedAt: row.returnedAt?.toISOString() ?? null,
  };
}

export async function withdrawalsOf({ db }: Context, entryId: string): Promise<Withdrawal[]> {
  const found = await db
    .select()
    .from(withdrawals)
    .where(eq(withdrawals.entryId, entryId))
    .orderBy(withdrawals.id);
  return found.map(describe);
}

/** One for each entry that matches `which` and ever left this board: its latest. */
export async function markersOf(
  { db }: Context,
  benchmarkId: string,
  which: SQL | undefined,
): Promise<Marker[]> {
  const found = await db
    .selectDistinctOn([withdrawals.entryId], {
      withdrawal: withdrawals,
      entry: { id: entries.id, name: entries.name, model: entries.model },
      lab: { slug: labs.slug, name: labs.name },
      track: tracks.slug,
    })
    .from(withdrawals)
    .innerJoin(entries, eq(entries.id, withdrawals.entryId))
    .innerJoin(labs, eq(labs.id, entries.labId))
    .leftJoin(tracks, eq(tracks.id, entries.trackId))
    .where(and(eq(entries.benchmarkId, benchmarkId), eq(withdrawals.wasPublic, true), which))
    .orderBy(withdrawals.entryId, desc(withdrawals.id));
  return found
    .sort((a, b) => b.withdrawal.id - a.withdrawal.id)
    .map(({ withdrawal, entry, lab, track }) => ({
      ...describe(withdrawal),
      ...{ entry: { ...entry, model: entry.model || null }, lab, track },
    }));
}

/** Whether a lab that adds runs to this entry would bring it back. Refuses where it may not. */
export async function wouldReturn({ db }: Context, entryId: string): Promise<boolean> {
  const [open] = await db.select().from(withdrawals).where(isOpenWithdrawalOf(entryId));
  if (!open?.byMaintainer) return open !== undefined;
  throw new Refusal(
    "conflict",
    `A maintainer withdrew your lab's entry, and only a maintainer can restore it. The reason: ${open.reason}`,
  );
}

export async function endWithdrawal(ctx: Transaction, by: { userId: string } | null, entryId: string) {
  const ended = await ctx.db
    .update(withdrawals)
    .set({ returnedAt: ctx.clock.now() })
    .where(isOpenWithdrawalOf(entryId))
    .returning();
  if (ended.length > 0) await auditEntryAct(ctx, by, "entry.restored", entryId);
}

/** Call it where runs are added to an entry, with its lab locked: new runs never count without the old. */
export async function returnEntry(ctx: Transaction, by: { userId: string } | null, entryId: string) {
  if (await wouldReturn(ctx, entryId)) await endWithdrawal(ctx, by, entryId);
}
