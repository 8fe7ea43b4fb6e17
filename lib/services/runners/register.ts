import { randomUUID } from "node:crypto";
import { Refusal } from "@/lib/contracts/errors";
import { runners } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { newRunnerSecret } from "./secrets";

export async function registerRunner(ctx: Context, actor: Actor, { name }: { name: string }) {
  const by = requireMaintainer(actor);
  const id = randomUUID();
  const { secret, stored } = newRunnerSecret(ctx, id);
  await transact(ctx, async (ctx) => {
    const added = await ctx.db
      .insert(runners)
      .values({ id, name, secret: stored, createdAt: ctx.clock.now() })
      .onConflictDoNothing()
      .returning();
    if (added.length === 0)
      throw new Refusal("conflict", `A runner named "${name}" is or was registered. Choose another name.`);
    await audit(ctx, by, "runner.registered", id, { name });
  });
  return { id, name, secret };
}

/** The runner beside the portal gets a new secret at each start, so that no copy of it is kept in the clear. */
export async function registerLocalRunner(ctx: Context, id: string): Promise<string> {
  const { secret, stored } = newRunnerSecret(ctx, id);
  const fresh = {
    secret: stored,
    previousSecret: null,
    url: null,
    slots: 0,
    draining: false,
    lastSeenAt: null,
  };
  await ctx.db
    .insert(runners)
    .values({ ...fresh, id, name: `local-${id.slice(0, 8)}`, local: true, createdAt: ctx.clock.now() })
    .onConflictDoUpdate({ target: runners.id, set: fresh });
  return secret;
}
