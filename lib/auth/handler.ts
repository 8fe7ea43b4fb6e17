import { skipCSRFCheck } from "@auth/core";
import type { NextRequest } from "next/server";
import NextAuth, { type NextAuthConfig } from "next-auth";
import { CLIENT_HEADER } from "@/lib/contracts/address";
import { isRefusal } from "@/lib/contracts/errors";
import { SESSION_SEC } from "@/lib/services/accounts/sessions";
import { admitLinkRequest, signInSecret } from "@/lib/services/accounts/sign-in-links";
import { newToken } from "@/lib/services/crypto";
import type { RunningPortal } from "@/lib/services/portal";
import { adapter } from "./adapter";
import { dropBadCallbacks, keepCallback } from "./callback-url";
import { originOf, sessionCookie, splitCookies } from "./origin";
import { providers } from "./providers";

function config(portal: RunningPortal, client: string | null): NextAuthConfig {
  const { ctx } = portal;
  return {
    basePath: "/api/auth",
    secret: signInSecret(ctx),
    trustHost: true,
    adapter: adapter(ctx),
    providers: providers(portal),
    session: { strategy: "database", maxAge: SESSION_SEC, generateSessionToken: () => newToken() },
    cookies: { sessionToken: sessionCookie(ctx.policy.publicUrl) },
    pages: { signIn: "/sign-in", signOut: "/account", error: "/sign-in", verifyRequest: "/sign-in/sent" },
    callbacks: {
      async signIn({ user, email }) {
        if (!email?.verificationRequest) return true;
        try {
          await admitLinkRequest(ctx, user.email ?? "", client);
          return true;
        } catch (error) {
          if (!isRefusal(error)) throw error;
          return `/sign-in?error=${error.code === "rate-limited" ? "TooManyLinks" : "BadAddress"}`;
        }
      },
      // The default would hand the session's token to the page's scripts.
      session: ({ session, user }) => ({ expires: session.expires, user: { name: user.name } }),
    },
    logger: {
      error: (err) => ctx.log.warn({ err }, "A sign-in failed"),
      warn: (code) => ctx.log.debug({ code }, "next-auth warns"),
    },
  };
}

/** Serves everything under /api/auth. */
export async function handleAuth(
  portal: RunningPortal,
  request: Request,
  body: Uint8Array<ArrayBuffer> | null,
): Promise<Response> {
  const { pathname, search } = new URL(request.url);
  const { method } = request;
  const headers = new Headers(request.headers);
  // next-auth would tie a provider's identity to whoever is signed in, for good. Only a verified address may.
  if (/\/callback\/(?!email$)/.test(pathname)) {
    headers.set("cookie", splitCookies(portal.ctx.policy.publicUrl, headers).others);
  }
  const origin = originOf(portal.ctx.policy.publicUrl, headers);
  const url = new URL(origin + pathname + search);
  dropBadCallbacks(url, headers);
  // A plain Request, because Next's own turns 127.0.0.1 into localhost, where the browser has no cookie.
  const own = new Request(url, { method, headers, body });
  // No other site can make a browser name ours as the origin. Any other post still needs its CSRF token.
  const fromOurPage = method === "POST" && headers.get("origin") === origin;
  const { handlers } = NextAuth({
    ...config(portal, headers.get(CLIENT_HEADER)),
    ...(fromOurPage && { skipCSRFCheck }),
  });
  return keepCallback(await handlers.GET(own as NextRequest), { url, headers, body });
}
