import { and, eq, lte, ne, not } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { formatUtc } from "@/lib/contracts/format-time";
import { MAX_EMBARGO_DAYS } from "@/lib/contracts/ledger";
import { entries, only } from "@/lib/db";
import { requireUser, type Actor } from "../actor";
import { isEntered } from "../boards/listing";
import { DAY_SEC, secondsFromNow, transact, type Context, type Transaction } from "../context";
import { lockOwnEntry } from "../entries/access";
import { publishWhere } from "../entries/publish";
import { auditEntryAct } from "./audit-entry";

/** A time that has passed is refused, as a mistyped year would publish the entry at once, and for good. */
export function checkEmbargo(ctx: Context, until: Date): void {
  if (until <= ctx.clock.now()) {
    throw new Refusal(
      "invalid",
      `The embargo would end at ${formatUtc(until)}, which has passed. Give a later time, or publish the entry.`,
    );
  }
  if (until > secondsFromNow(ctx, MAX_EMBARGO_DAYS * DAY_SEC)) {
    throw new Refusal(
      "invalid",
      `An embargo can end at most ${MAX_EMBARGO_DAYS} days from now. Give an earlier time, or keep the entry private.`,
    );
  }
}

/** The same agent on another track, such as its extension, would give it away if that kept the earlier time. */
async function holdBackTwins(
  ctx: Transaction,
  by: { userId: string } | null,
  entryId: string,
  until: Date | null,
) {
  const { labId, benchmarkId, agentHash, embargoUntil } = only(
    await ctx.db.select().from(entries).where(eq(entries.id, entryId)),
  );
  if (!labId || !agentHash || !embargoUntil || (until && until <= embargoUntil)) return;
  const twins = await ctx.db
    .update(entries)
    .set({ embargoUntil: until })
    .where(
      and(
        eq(entries.labId, labId),
        eq(entries.benchmarkId, benchmarkId),
        eq(entries.agentHash, agentHash),
        eq(entries.embargoUntil, embargoUntil),
        eq(entries.visibility, "private"),
        ne(entries.id, entryId),
      ),
    )
    .returning({ id: entries.id });
  for (const { id } of twins)
    await auditEntryAct(ctx, by, "entry.embargo-set", id, { until: until?.toISOString() ?? null });
}

export async function changeEmbargo(
  ctx: Transaction,
  by: { userId: string } | null,
  entryId: string,
  until: Date | null,
): Promise<void> {
  await holdBackTwins(ctx, by, entryId, until);
  const changed = await ctx.db
    .update(entries)
    .set({ embargoUntil: until })
    .where(and(eq(entries.id, entryId), eq(entries.visibility, "private")))
    .returning({ id: entries.id });
  if (changed.length === 0)
    throw new Refusal("conflict", "This entry is already public, and cannot be made private again.");
  await auditEntryAct(ctx, by, "entry.embargo-set", entryId, { until: until?.toISOString() ?? null });
}

export async function setEmbargo(ctx: Context, actor: Actor, id: string, body: { until: string | null }) {
  const user = requireUser(actor);
  const until = body.until === null ? null : new Date(body.until);
  return transact(ctx, async (ctx) => {
    const { withdrawn } = await lockOwnEntry(ctx, user, id, "set its embargo");
    if (until) checkEmbargo(ctx, until);
    if (until && withdrawn) throw new Refusal("conflict", "This entry is withdrawn. Restore it first.");
    await changeEmbargo(ctx, user, id, until);
    return DONE;
  });
}

/** No reader compares the time with a clock, so a portal that is down publishes late, and never early. */
export async function liftEmbargoes(ctx: Context): Promise<void> {
  const due = lte(entries.embargoUntil, ctx.clock.now());
  if ((await ctx.db.$count(entries, due)) === 0) return;
  await transact(ctx, async (ctx) => {
    await publishWhere(ctx, null, and(due, isEntered(ctx))!);
    // One with no runs to show stays private.
    await ctx.db
      .update(entries)
      .set({ embargoUntil: null })
      .where(and(due, not(isEntered(ctx))));
  });
}
