import { eq } from "drizzle-orm";
import { corrections } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { getCorrection } from "./get";
import { unstage } from "./stage";
import { findCorrection, lockCorrection, refuseClosed } from "./stored";

export async function discardCorrection(ctx: Context, actor: Actor, id: string) {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    const correction = await lockCorrection(ctx, id);
    refuseClosed(correction);
    await unstage(ctx, correction);
    await ctx.db
      .update(corrections)
      .set({ state: "discarded", closedAt: ctx.clock.now() })
      .where(eq(corrections.id, id));
    const { benchmark } = await findCorrection(ctx, id);
    await audit(ctx, by, "correction.discarded", id, { benchmark: benchmark.slug });
  });
  return getCorrection(ctx, actor, id);
}
