import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { slugOf } from "@/lib/contracts/slug";
import { labs, memberships } from "@/lib/db";
import { requireFullAccess, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { spend } from "../rate-limit";
import { isPortalLabName } from "./portal-labs";

export async function createLab(ctx: Context, actor: Actor, { name }: { name: string }) {
  const user = requireFullAccess(actor);
  return transact(ctx, async (ctx) => {
    if (!user.maintainer) await spend(ctx, "labs", user.userId);
    const createdAt = ctx.clock.now();
    const stem = slugOf(name);
    const suffixed = `${stem || "lab"}-${randomBytes(3).toString("hex")}`;
    const insert = async (slug: string) =>
      (await ctx.db.insert(labs).values({ slug, name, createdAt }).onConflictDoNothing().returning())[0];

    const taken =
      isPortalLabName(name) || (await ctx.db.$count(labs, sql`lower(${labs.name}) = lower(${name})`)) > 0;
    const lab = taken ? undefined : (stem && (await insert(stem))) || (await insert(suffixed));
    if (!lab) {
      throw new Refusal(
        "conflict",
        `There is already a lab named "${name}". Ask its owner for an invitation, or choose another name.`,
      );
    }
    await ctx.db.insert(memberships).values({ labId: lab.id, userId: user.userId, role: "owner", createdAt });
    await audit(ctx, user, "lab.created", lab.id, { name });
    return { slug: lab.slug, name: lab.name };
  });
}
