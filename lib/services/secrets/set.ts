import { eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { MAX_LAB_SECRETS } from "@/lib/contracts/secrets";
import { labSecrets } from "@/lib/db";
import type { Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { encrypt } from "../crypto";
import { lockLab } from "../labs/access";
import { spend } from "../rate-limit";
import { checkSecretName, readPasted } from "./pasted";
import { ownerOf } from "./stored";

export function setSecret(ctx: Context, actor: Actor, slug: string, name: string, pasted: string) {
  return transact(ctx, async (ctx) => {
    const { user, lab, role } = await lockLab(ctx, actor, slug);
    if (role === null) throw new Refusal("forbidden", "Only a member of the lab can store a secret for it.");
    checkSecretName(name);
    const { value, notices } = readPasted(name, pasted);
    if (!user.maintainer) await spend(ctx, "secrets", user.userId);

    const stored = await ctx.db
      .select({ name: labSecrets.name })
      .from(labSecrets)
      .where(eq(labSecrets.labId, lab.id));
    const replaced = stored.some((secret) => secret.name === name);
    if (!replaced && stored.length >= MAX_LAB_SECRETS)
      throw new Refusal("conflict", `A lab may keep ${MAX_LAB_SECRETS} secrets. Delete one first.`);

    const place = { labId: lab.id, name };
    const set = {
      sealed: encrypt(ctx, ownerOf(place), value),
      setBy: user.userId,
      setAt: ctx.clock.now(),
      usedAt: null,
    };
    await ctx.db
      .insert(labSecrets)
      .values({ ...place, ...set })
      .onConflictDoUpdate({ target: [labSecrets.labId, labSecrets.name], set });
    await audit(ctx, user, "secret.set", lab.id, { name, replaced });
    return { name, replaced, notices };
  });
}
