import { eq } from "drizzle-orm";
import type { Paging } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { defaultQuota, labs } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { lockLab } from "../labs/access";
import { paged } from "../paging";
import { defaultQuotaHours, describeQuotas, getQuota } from "./quota";

export async function listQuotas(ctx: Context, actor: Actor, paging: Paging) {
  requireMaintainer(actor);
  const page = await paged(ctx.db.select().from(labs).orderBy(labs.unlimited, labs.slug), paging);
  return {
    ...page,
    items: await describeQuotas(ctx, page.items),
    defaultHours: await defaultQuotaHours(ctx),
  };
}

export async function setDefaultQuota(ctx: Context, actor: Actor, { hours }: { hours: number }) {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    await ctx.db
      .insert(defaultQuota)
      .values({ hours })
      .onConflictDoUpdate({ target: defaultQuota.single, set: { hours } });
    await audit(ctx, by, "quota.default-set", "portal", { hours });
  });
  return { hours };
}

/** Runs that a lab has already submitted go on, whatever its new quota. */
export async function setQuota(
  ctx: Context,
  actor: Actor,
  slug: string,
  { hours }: { hours: number | null },
) {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    const { lab } = await lockLab(ctx, by, slug);
    if (lab.unlimited) throw new Refusal("conflict", `${lab.name} is the portal's own, and has no quota.`);
    await ctx.db.update(labs).set({ quotaHours: hours }).where(eq(labs.id, lab.id));
    await audit(ctx, by, "quota.set", lab.id, { hours });
  });
  return getQuota(ctx, by, slug);
}
