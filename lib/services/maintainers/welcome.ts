import { eq } from "drizzle-orm";
import { users } from "@/lib/db";
import { isPlaceholder, issueSignInLink, voidSignInLinks } from "../accounts/sign-in-links";
import { userByEmail } from "../accounts/users";
import { DAY_SEC, transact, type Context, type Transaction } from "../context";
import { appoint } from "./appoint";

const FIRST_MAINTAINER = { email: "maintainer@assay.invalid", name: "First maintainer" };

/**
 * The link that lets the operator in, for as long as no maintainer has signed in with an address
 * of their own. After that there is none, so that reading the server's output no longer gives the portal away.
 * It replaces the earlier ones, unless portals that printed them are still running.
 */
export function welcomeFirstMaintainer(
  ctx: Context,
  email: string | null,
  { amongOthers = false } = {},
): Promise<string | null> {
  return transact(ctx, async (ctx) => {
    const address = await whomToWelcome(ctx, email);
    if (!amongOthers || address !== FIRST_MAINTAINER.email)
      await voidSignInLinks(ctx, FIRST_MAINTAINER.email);
    if (address === null) return null;
    if (!amongOthers) await voidSignInLinks(ctx, address);
    return issueSignInLink(ctx, address, DAY_SEC);
  });
}

async function whomToWelcome(ctx: Transaction, email: string | null): Promise<string | null> {
  if (email) await appoint(ctx, null, { email });
  const maintainers = await ctx.db.select().from(users).where(eq(users.maintainer, true));
  if (maintainers.some((user) => user.email && !isPlaceholder(user.email) && user.emailVerified)) return null;
  if (email) return email;
  const removed = (await userByEmail(ctx, FIRST_MAINTAINER.email))?.maintainer === false;
  if (removed) return null;
  await appoint(ctx, null, FIRST_MAINTAINER);
  return FIRST_MAINTAINER.email;
}
