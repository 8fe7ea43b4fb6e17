import { eq } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { latestDay } from "@/lib/contracts/ledger";
import { entries } from "@/lib/db";
import { requireUser, type Actor } from "../actor";
import { transact, type Context, type Transaction } from "../context";
import { lockEntry } from "../entries/access";
import { auditEntryAct } from "./audit-entry";

/** A slip in the year could not be taken back. */
export function checkCutoff({ clock }: Context, cutoff: string): void {
  if (cutoff <= clock.now().toISOString()) return;
  throw new Refusal(
    "invalid",
    `The training cut-off ${cutoff} is in the future. Give the last month that the model was trained on.`,
  );
}

/** An earlier cut-off could clear a flag, so a lab cannot go back on what it has declared. */
export function refuseEarlier(declared: string | null, cutoff: string): void {
  if (declared === null || latestDay(cutoff) >= latestDay(declared)) return;
  throw new Refusal(
    "conflict",
    `Your lab has declared the training cut-off ${declared} for this entry. Only a maintainer can move it back to ${cutoff}.`,
  );
}

export async function changeCutoff(
  ctx: Transaction,
  by: { userId: string } | null,
  { id, trainingCutoff: from }: { id: string; trainingCutoff: string | null },
  to: string,
): Promise<void> {
  if (from === to) return;
  await ctx.db.update(entries).set({ trainingCutoff: to }).where(eq(entries.id, id));
  await auditEntryAct(ctx, by, "entry.cutoff-set", id, { from, to });
}

export async function setTrainingCutoff(
  ctx: Context,
  actor: Actor,
  id: string,
  { cutoff }: { cutoff: string },
) {
  const user = requireUser(actor);
  return transact(ctx, async (ctx) => {
    const { entry } = await lockEntry(ctx, user, id, "declare its training cut-off");
    checkCutoff(ctx, cutoff);
    if (!user.maintainer) refuseEarlier(entry.trainingCutoff, cutoff);
    await changeCutoff(ctx, user, entry, cutoff);
    return DONE;
  });
}
