import { sessionCookie, splitCookies } from "@/lib/auth/origin";
import type { Context } from "@/lib/services/context";
import { entryOfLink } from "@/lib/services/ledger/review-access";
import { route } from "./respond";

/** A browser keeps those that it opened last. */
const MOST_HELD = 30;
const KEPT_SEC = 90 * 24 * 3600;
const TOKEN = /^[\w-]{43}$/;

const cookieName = ({ policy }: Context) =>
  sessionCookie(policy.publicUrl).name.replace("session", "reviewing");

/** Each is checked whenever it is used, so that a revocation takes effect at once. */
export function reviewTokensOf(ctx: Context, headers: Headers): string[] {
  const prefix = `${cookieName(ctx)}=`;
  const pairs = splitCookies(ctx.policy.publicUrl, headers).others.split("; ");
  const value = pairs.find((pair) => pair.startsWith(prefix))?.slice(prefix.length) ?? "";
  return value.split(".", MOST_HELD).filter((token) => TOKEN.test(token));
}

/** Moves a link's secret into a cookie, so that the entry's own pages work and no address of theirs holds it. */
export const openReviewLink = route(async ({ ctx, request, params }) => {
  const token = String(params.token);
  const entryId = await entryOfLink(ctx, token);
  const headers = new Headers({
    location: entryId ? `/entries/${entryId}` : "/reviewers",
    "cache-control": "no-store",
    "x-robots-tag": "noindex",
  });
  if (entryId) {
    const held = [...new Set([token, ...reviewTokensOf(ctx, request.headers)])].slice(0, MOST_HELD);
    const secure = sessionCookie(ctx.policy.publicUrl).options.secure ? "; Secure" : "";
    headers.set(
      "set-cookie",
      `${cookieName(ctx)}=${held.join(".")}; Path=/; Max-Age=${KEPT_SEC}; HttpOnly; SameSite=Lax${secure}`,
    );
  }
  return new Response(null, { status: 303, headers });
});
