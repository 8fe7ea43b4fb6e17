import { eq } from "drizzle-orm";
import type { SecretView } from "@/lib/contracts/api/secrets";
import { labSecrets, users } from "@/lib/db";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { tryDecrypt } from "../crypto";
import { openLab } from "../labs/access";
import { ownerOf } from "./stored";

export async function listSecrets(ctx: Context, actor: Actor, slug: string): Promise<SecretView[]> {
  const { lab } = await openLab(ctx, actor, slug);
  const rows = await ctx.db
    .select({ secret: labSecrets, setter: users })
    .from(labSecrets)
    .innerJoin(users, eq(users.id, labSecrets.setBy))
    .where(eq(labSecrets.labId, lab.id))
    .orderBy(labSecrets.name);
  return rows.map(({ secret, setter }) => ({
    name: secret.name,
    setAt: secret.setAt.toISOString(),
    setBy: setter.name ?? setter.email,
    usedAt: secret.usedAt?.toISOString() ?? null,
    readable: tryDecrypt(ctx, ownerOf(secret), secret.sealed) !== null,
  }));
}
