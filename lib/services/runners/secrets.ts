import type { runners } from "@/lib/db";
import { newSigningSecret } from "@/lib/formats/signature";
import type { Context } from "../context";
import { decrypt, encrypt } from "../crypto";

export type Runner = typeof runners.$inferSelect;

/** What its secrets are bound to, when they are encrypted. */
export const ownerOfRunner = (id: string) => `runner ${id}`;

export function newRunnerSecret(ctx: Context, id: string) {
  const secret = newSigningSecret();
  return { secret, stored: encrypt(ctx, ownerOfRunner(id), secret) };
}

/** Its secret, and the one before while a rotation overlaps. */
export function secretsOf(ctx: Context, runner: Runner): string[] {
  const { id, secret, previousSecret, previousSecretExpiresAt } = runner;
  const overlaps =
    previousSecret !== null && previousSecretExpiresAt !== null && previousSecretExpiresAt > ctx.clock.now();
  return (overlaps ? [secret, previousSecret] : [secret]).map((stored) =>
    decrypt(ctx, ownerOfRunner(id), stored),
  );
}

export function canDecrypt(ctx: Context, runner: Runner): boolean {
  try {
    return secretsOf(ctx, runner).length > 0;
  } catch {
    return false;
  }
}
