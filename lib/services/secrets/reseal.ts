import { and, eq } from "drizzle-orm";
import { attemptSecrets, labSecrets, runners } from "@/lib/db";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { encrypt, tryDecrypt } from "../crypto";
import { ownerOfRunner } from "../runners/secrets";
import { isSecret, ownerOf } from "./stored";

/**
 * Encrypts every stored secret again under the first master key, unless it already is. Each write is made only if
 * the row is as it was read, so it can run beside other instances, and be cut short.
 */
export async function resealSecrets(ctx: Context): Promise<{ resealed: number; unreadable: number }> {
  const counts = { resealed: 0, unreadable: 0 };

  async function reseal(owner: string, stored: string, replace: (sealed: string) => Promise<unknown>) {
    const opened = tryDecrypt(ctx, owner, stored);
    if (!opened) counts.unreadable++;
    if (!opened || opened.current) return;
    await replace(encrypt(ctx, owner, opened.text));
    counts.resealed++;
  }

  for (const row of await ctx.db.select().from(labSecrets)) {
    const unchanged = and(isSecret(row), eq(labSecrets.sealed, row.sealed));
    await reseal(ownerOf(row), row.sealed, (sealed) =>
      ctx.db.update(labSecrets).set({ sealed }).where(unchanged),
    );
  }
  for (const row of await ctx.db.select().from(attemptSecrets)) {
    await reseal(ownerOf(row), row.sealed, (sealed) =>
      ctx.db.update(attemptSecrets).set({ sealed }).where(eq(attemptSecrets.id, row.id)),
    );
  }
  for (const runner of await ctx.db.select().from(runners)) {
    for (const column of ["secret", "previousSecret"] as const) {
      const stored = runner[column];
      if (stored === null || runner.revokedAt) continue;
      const unchanged = and(eq(runners.id, runner.id), eq(runners[column], stored));
      await reseal(ownerOfRunner(runner.id), stored, (sealed) =>
        ctx.db
          .update(runners)
          .set({ [column]: sealed })
          .where(unchanged),
      );
    }
  }

  if (counts.resealed > 0) {
    await transact(ctx, (ctx) => audit(ctx, null, "secret.resealed", "portal", counts));
    ctx.log.warn(counts, "Stored secrets were encrypted again, under the first master key");
  }
  if (counts.unreadable > 0) {
    ctx.log.error(
      counts,
      "No key opens some stored secrets. Put the key they were stored under back in ASSAY_MASTER_KEYS, or set them again",
    );
  }
  return counts;
}
