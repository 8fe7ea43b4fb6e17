import { eq } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { sharedTrajectories } from "@/lib/db";
import { isMaintainer, requireUser, roleIn, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { openEntry } from "../entries/access";

export const sharesTrajectories = async ({ db }: Context, entryId: string) =>
  (await db.$count(sharedTrajectories, eq(sharedTrajectories.entryId, entryId))) > 0;

/** A trajectory holds the lab's prompts, so only the lab can make it public. A maintainer can take it down. */
export async function shareTrajectories(
  ctx: Context,
  actor: Actor,
  id: string,
  { shared }: { shared: boolean },
) {
  const by = requireUser(actor);
  const { entry, benchmarkSlug } = await openEntry(ctx, actor, id);
  const inLab = (await roleIn(ctx, actor, entry.labId)) !== null;
  if (!inLab && (shared || !isMaintainer(actor)))
    throw new Refusal("forbidden", "Only the entry's lab decides who reads its trajectories.");
  if (entry.outside)
    throw new Refusal("conflict", "This entry was run elsewhere, and has no trajectories here.");
  return transact(ctx, async (ctx) => {
    const changed = shared
      ? await ctx.db.insert(sharedTrajectories).values({ entryId: id }).onConflictDoNothing().returning()
      : await ctx.db.delete(sharedTrajectories).where(eq(sharedTrajectories.entryId, id)).returning();
    if (changed.length > 0)
      await audit(ctx, by, shared ? "trajectories.shared" : "trajectories.unshared", id, {
        benchmark: benchmarkSlug,
        entry: id,
      });
    return DONE;
  });
}
