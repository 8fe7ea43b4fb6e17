import { originOf, splitCookies } from "@/lib/auth/origin";
import { Refusal } from "@/lib/contracts/errors";
import { actorOfSession, actorOfToken } from "@/lib/services/accounts/authenticate";
import type { Actor } from "@/lib/services/actor";
import type { Context } from "@/lib/services/context";
import { reviewTokensOf } from "./review-links";

export async function actorOfCookies(ctx: Context, headers: Headers): Promise<Actor> {
  const actor = await actorOfSession(ctx, splitCookies(ctx.policy.publicUrl, headers).session);
  return { ...actor, reviewTokens: reviewTokensOf(ctx, headers) };
}

/** Programs send a token. The portal's own pages call the same routes with their session. */
export async function actorOfRequest(ctx: Context, { method, headers }: Request): Promise<Actor> {
  const authorization = headers.get("authorization") ?? "";
  const token = /^Bearer\s+(\S+)$/i.exec(authorization)?.[1];
  if (token) return actorOfToken(ctx, token);
  // Basic and Negotiate belong to a proxy in front of the portal. Anything else is a token sent wrongly.
  if (authorization !== "" && !/^(Basic|Negotiate) /i.test(authorization)) {
    throw new Refusal("unauthenticated", "Send an API token as `Authorization: Bearer TOKEN`.");
  }

  const actor = await actorOfCookies(ctx, headers);
  const origin = originOf(ctx.policy.publicUrl, headers);
  // A browser attaches the cookie to whatever request another site makes it send.
  if (actor.kind === "user" && method !== "GET" && method !== "HEAD" && headers.get("origin") !== origin) {
    throw new Refusal(
      "forbidden",
      `A signed-in request must come from a page of ${origin}. Programs should send an API token.`,
    );
  }
  return actor;
}
