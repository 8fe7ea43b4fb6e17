import { and, eq, isNull } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { runners } from "@/lib/db";
import { notFound, requireMaintainer, type Actor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { audit } from "../audit";
import { DAY_SEC, secondsFromNow, transact, type Context, type Transaction } from "../context";
import { canDecrypt, newRunnerSecret, type Runner } from "./secrets";

const ROTATION_OVERLAP_SEC = DAY_SEC;

async function lockRemoteRunner({ db }: Transaction, id: string): Promise<Runner> {
  const [runner] = await db
    .select()
    .from(runners)
    .where(and(eq(runners.id, id), isNull(runners.revokedAt)))
    .for("no key update");
  if (!runner) throw notFound("runner");
  if (runner.local) {
    throw new Refusal(
      "conflict",
      "The local runner gets a new secret at each start. To turn it off, set ASSAY_LOCAL_RUNNER=false.",
    );
  }
  return runner;
}

export async function rotateRunnerSecret(ctx: Context, actor: Actor, id: string) {
  const by = requireMaintainer(actor);
  return transact(ctx, async (ctx) => {
    const runner = await lockRemoteRunner(ctx, id);
    const { secret, stored } = newRunnerSecret(ctx, id);
    await ctx.db
      .update(runners)
      .set({
        secret: stored,
        previousSecret: canDecrypt(ctx, runner) ? runner.secret : null,
        previousSecretExpiresAt: secondsFromNow(ctx, ROTATION_OVERLAP_SEC),
      })
      .where(eq(runners.id, id));
    await audit(ctx, by, "runner.secret-rotated", id);
    return { id, name: runner.name, secret };
  });
}

/** A drained runner finishes what it holds and is offered nothing more, through its restarts too. */
export async function drainRunner(ctx: Context, actor: Actor, id: string, { drained }: { drained: boolean }) {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    const changed = await ctx.db
      .update(runners)
      .set({ drained })
      .where(and(eq(runners.id, id), isNull(runners.revokedAt)))
      .returning({ id: runners.id });
    if (changed.length === 0) throw notFound("runner");
    await audit(ctx, by, drained ? "runner.drained" : "runner.undrained", id);
  });
  await dispatch(ctx);
  return DONE;
}

export async function revokeRunner(ctx: Context, actor: Actor, id: string) {
  const by = requireMaintainer(actor);
  return transact(ctx, async (ctx) => {
    await lockRemoteRunner(ctx, id);
    await ctx.db.update(runners).set({ revokedAt: ctx.clock.now() }).where(eq(runners.id, id));
    await audit(ctx, by, "runner.revoked", id);
    return DONE;
  });
}
