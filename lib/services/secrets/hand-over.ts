import { and, eq, inArray } from "drizzle-orm";
import type { AttemptSecrets } from "@/lib/contracts/secrets";
import { attemptSecrets, labSecrets } from "@/lib/db";
import { attemptEnded, holdLease } from "../attempts/hold-lease";
import { lockAttempt } from "../attempts/lifecycle";
import { audit } from "../audit";
import { transact, type Context, type Transaction } from "../context";
import { encrypt, tryDecrypt } from "../crypto";
import type { SignedRequest } from "../runners/authenticate";
import { openSecrets, ownerOf } from "./stored";

type Named = AttemptSecrets["retired"][number];

/**
 * The only way out for a secret, but for a judge's key: to the runner that holds a live attempt of an agent that declared it. One that has
 * been deleted since, or that no master key opens, is left out. The runner then asks the lab for it.
 */
export async function handOverSecrets(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
): Promise<AttemptSecrets> {
  const { attempt, submission, runner } = await holdLease(ctx, request, attemptId);
  const { grant, labId } = submission;
  if (!grant || attempt.gradeOnly) return { secrets: {}, retired: [] };

  return transact(ctx, async (ctx) => {
    if ((await lockAttempt(ctx, attemptId))!.attempt.endedAt) throw attemptEnded();
    const opened = await openSecrets(ctx, labId, [...Object.values(grant.keys), ...grant.variables]);
    const current = [...opened].flatMap(([name, value]) => (value ? { name, value } : []));
    const variables = current.filter(({ name }) => grant.variables.includes(name));
    const retired = await remember(ctx, attemptId, labId, variables);

    await recordSent(
      ctx,
      labId,
      current.map(({ name }) => name),
      { attempt: attemptId, runner: runner.id },
    );
    return { secrets: Object.fromEntries(current.map(({ name, value }) => [name, value])), retired };
  });
}

export async function recordSent(
  ctx: Transaction,
  labId: string,
  names: string[],
  to: object,
): Promise<void> {
  if (names.length === 0) return;
  await ctx.db
    .update(labSecrets)
    .set({ usedAt: ctx.clock.now() })
    .where(and(eq(labSecrets.labId, labId), inArray(labSecrets.name, names)));
  await audit(ctx, null, "secret.sent", labId, { names: names.toSorted(), ...to });
}

/**
 * A runner keeps no secret on its disk, so after its restart only the portal knows what the agent's files may hold.
 * Gives the attempt's earlier variables that are not among these.
 */
async function remember(ctx: Transaction, attemptId: string, labId: string, variables: Named[]) {
  const rows = await ctx.db.select().from(attemptSecrets).where(eq(attemptSecrets.attemptId, attemptId));
  const earlier = rows.flatMap((row) => {
    const value = tryDecrypt(ctx, ownerOf(row), row.sealed)?.text;
    return value ? { name: row.name, value } : [];
  });
  const notIn = (others: Named[]) => (secret: Named) => !others.some(({ value }) => value === secret.value);
  for (const { name, value } of variables.filter(notIn(earlier))) {
    const sealed = encrypt(ctx, ownerOf({ labId, name }), value);
    await ctx.db.insert(attemptSecrets).values({ attemptId, labId, name, sealed });
  }
  return earlier.filter(notIn(variables));
}
