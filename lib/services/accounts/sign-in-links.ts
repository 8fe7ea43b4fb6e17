import { and, eq } from "drizzle-orm";
import { emailSchema } from "@/lib/contracts/api/accounts";
import { Refusal } from "@/lib/contracts/errors";
import { signInLinks } from "@/lib/db";
import { sha256 } from "@/lib/formats/signature";
import { HOUR_SEC, secondsFromNow, type Context } from "../context";
import { deriveKey, newToken } from "../crypto";
import { spend } from "../rate-limit";
import { userByEmail } from "./users";

export const SIGN_IN_LINK_SEC = HOUR_SEC;

export const signInSecret = (ctx: Context) => deriveKey(ctx, "sign-in").toString("hex");

/** RFC 2606 reserves `.invalid`, so no one can receive mail for the portal's own accounts. */
export const isPlaceholder = (email: string) => email.endsWith(".invalid");

/** Refuses an address that is not to be sent a link now. */
export async function admitLinkRequest(ctx: Context, email: string, client?: string | null): Promise<void> {
  if (!emailSchema.safeParse(email).success || isPlaceholder(email)) {
    throw new Refusal("invalid", "That is not an e-mail address.");
  }
  // First, so that one sender cannot use up what all share.
  if (client) await spend(ctx, "signInMailsFromClient", client);
  await spend(ctx, "signInMailsToAddress", email);
  // A flood of made-up addresses must not lock out those who have an account.
  if (!(await userByEmail(ctx, email))) await spend(ctx, "signInMails");
}

export async function mailSignInLink({ mailer }: Context, email: string, link: string): Promise<void> {
  await mailer.send({
    to: email,
    subject: "Sign in to Assay",
    text: `Open this link to sign in. It works once, for an hour.\n\n${link}\n\nIf you did not ask for it, there is nothing to do.`,
  });
}

export async function saveSignInLink({ db }: Context, link: typeof signInLinks.$inferInsert): Promise<void> {
  await db.insert(signInLinks).values(link);
}

export async function redeemSignInLink({ db }: Context, email: string, tokenHash: string) {
  const [link] = await db
    .delete(signInLinks)
    .where(and(eq(signInLinks.tokenHash, tokenHash), eq(signInLinks.email, email)))
    .returning();
  return link;
}

export async function voidSignInLinks({ db }: Context, email: string): Promise<void> {
  await db.delete(signInLinks).where(eq(signInLinks.email, email));
}

/** A link that is not mailed. It is stored as next-auth stores its own. */
export async function issueSignInLink(ctx: Context, email: string, validSec: number): Promise<string> {
  const token = newToken();
  await saveSignInLink(ctx, {
    email,
    tokenHash: sha256(token + signInSecret(ctx)),
    expiresAt: secondsFromNow(ctx, validSec),
  });
  return `${ctx.policy.publicUrl}/api/auth/callback/email?${new URLSearchParams({ token, email })}`;
}
