import { DONE } from "@/lib/contracts/api/shared";
import { labSecrets } from "@/lib/db";
import { notFound, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { lockLab } from "../labs/access";
import { checkSecretName } from "./pasted";
import { isSecret } from "./stored";

export function deleteSecret(ctx: Context, actor: Actor, slug: string, name: string) {
  return transact(ctx, async (ctx) => {
    const { user, lab } = await lockLab(ctx, actor, slug);
    checkSecretName(name);
    const deleted = await ctx.db
      .delete(labSecrets)
      .where(isSecret({ labId: lab.id, name }))
      .returning({ name: labSecrets.name });
    if (deleted.length === 0) throw notFound("secret");
    await audit(ctx, user, "secret.deleted", lab.id, { name });
    return DONE;
  });
}
