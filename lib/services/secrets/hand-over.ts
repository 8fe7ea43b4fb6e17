import { and, eq, inArray } from "drizzle-orm";
import type { AttemptSecrets } from "@/lib/contracts/secrets";
import { labSecrets } from "@/lib/db";
import { holdLease } from "../attempts/hold-lease";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import type { SignedRequest } from "../runners/authenticate";
import { openSecrets } from "./stored";

/**
 * The only way out for a secret: to the runner that holds a live attempt of an agent that declared it. One that has
 * been deleted since, or that no master key opens, is left out. The runner then asks the lab for it.
 */
export async function handOverSecrets(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
): Promise<AttemptSecrets> {
  const { attempt, submission, runner } = await holdLease(ctx, request, attemptId);
  const { grant, labId } = submission;
  if (!grant || attempt.gradeOnly) return { secrets: {} };

  return transact(ctx, async (ctx) => {
    const opened = await openSecrets(ctx, labId, [...Object.values(grant.keys), ...grant.variables]);
    const secrets = Object.fromEntries(
      [...opened].flatMap(([name, value]) => (value ? [[name, value]] : [])),
    );
    const names = Object.keys(secrets).sort();
    if (names.length === 0) return { secrets };
    await ctx.db
      .update(labSecrets)
      .set({ usedAt: ctx.clock.now() })
      .where(and(eq(labSecrets.labId, labId), inArray(labSecrets.name, names)));
    await audit(ctx, null, "secret.sent", labId, { names, attempt: attempt.id, runner: runner.id });
    return { secrets };
  });
}
