import { eq } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import type { PricedModel } from "@/lib/contracts/models";
import { only, prices } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { describePrice } from "./list";

/** Submissions that have been made keep the prices that they were made at. */
export function setPrice(ctx: Context, actor: Actor, { id, price, note }: PricedModel & { note?: string }) {
  return transact(ctx, async (ctx) => {
    const user = requireMaintainer(actor);
    const set = { price, note: note ?? null, setAt: ctx.clock.now() };
    const row = only(
      await ctx.db
        .insert(prices)
        .values({ model: id, ...set })
        .onConflictDoUpdate({ target: prices.model, set })
        .returning(),
    );
    await audit(ctx, user, "price.set", id, { price, note });
    return describePrice(row);
  });
}

export function deletePrice(ctx: Context, actor: Actor, id: string) {
  return transact(ctx, async (ctx) => {
    const user = requireMaintainer(actor);
    const deleted = await ctx.db.delete(prices).where(eq(prices.model, id)).returning();
    if (deleted.length === 0) throw new Refusal("not-found", `No maintainer has set a price for ${id}.`);
    await audit(ctx, user, "price.deleted", id);
    return DONE;
  });
}
