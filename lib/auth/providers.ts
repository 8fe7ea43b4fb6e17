import type { Provider } from "next-auth/providers";
import GitHub from "next-auth/providers/github";
import { z } from "zod";
import { emailSchema, type SignInMethods } from "@/lib/contracts/api/accounts";
import { isPlaceholder, mailSignInLink, SIGN_IN_LINK_SEC } from "@/lib/services/accounts/sign-in-links";
import type { RunningPortal, Providers } from "@/lib/services/portal";

/**
 * An address joins a sign-in to the account that has it, so it is taken only if the provider has verified it.
 * Someone with no such address can still sign in, to an account of their own.
 */
function vouched(email: unknown, verified: unknown): string | null {
  const address = verified === true || verified === "true" ? emailSchema.safeParse(email).data : undefined;
  return address === undefined || isPlaceholder(address) ? null : address;
}

const githubUserSchema = z.object({ id: z.number(), login: z.string(), name: z.string().nullish() });
const githubEmailsSchema = z.array(
  z.object({ email: z.string(), primary: z.boolean(), verified: z.boolean() }),
);

function github(
  { ctx }: RunningPortal,
  { enterpriseUrl, ...client }: NonNullable<Providers["github"]>,
): Provider {
  const api = enterpriseUrl ? `${enterpriseUrl}/api/v3` : "https://api.github.com";
  return GitHub({
    ...client,
    ...(enterpriseUrl && { enterprise: { baseUrl: enterpriseUrl } }),
    checks: ["pkce", "state"],
    allowDangerousEmailAccountLinking: true,
    // The stock provider takes the primary address whether or not it is verified.
    userinfo: {
      url: `${api}/user`,
      async request({ tokens }: { tokens: { access_token?: string } }) {
        const headers = { authorization: `Bearer ${tokens.access_token}`, "user-agent": "assay" };
        const get = async (path: string): Promise<unknown> =>
          (await ctx.fetch(api + path, { headers })).json();
        const user = githubUserSchema.parse(await get("/user"));
        const emails = githubEmailsSchema.catch([]).parse(await get("/user/emails"));
        const chosen =
          emails.find((email) => email.primary && email.verified) ?? emails.find((email) => email.verified);
        return { ...user, email: vouched(chosen?.email, chosen?.verified) };
      },
    },
  });
}

function oidc(settings: NonNullable<Providers["oidc"]>): Provider {
  return {
    ...settings,
    id: "oidc",
    type: "oidc",
    checks: ["pkce", "state", "nonce"],
    // Many providers put the name and address only in the userinfo reply.
    idToken: false,
    allowDangerousEmailAccountLinking: true,
    profile: (claims: Record<string, unknown>) => ({
      // A subject is unique only within its issuer, and the issuer is a setting that can change.
      id: `${new URL(settings.issuer).href.replace(/\/$/, "")} ${String(claims.sub)}`,
      name: [claims.name, claims.preferred_username].find((name) => typeof name === "string"),
      email: vouched(claims.email, claims.email_verified),
    }),
  };
}

function email({ ctx }: RunningPortal): Provider {
  return {
    id: "email",
    type: "email",
    name: "E-mail",
    maxAge: SIGN_IN_LINK_SEC,
    // Whether it is an address at all is for `admitLinkRequest` to say, with a message.
    normalizeIdentifier: (typed) =>
      String(typed ?? "")
        .replaceAll("\0", " ")
        .trim()
        .toLowerCase(),
    sendVerificationRequest({ identifier, url }) {
      const link = new URL(url);
      // Mail scanners open links. A mailed one leads to a page with a button, so that they do not use it up.
      if (ctx.mailer.medium === "smtp") link.pathname = "/sign-in/confirm";
      return mailSignInLink(ctx, identifier, link.href);
    },
  };
}

export function providers(portal: RunningPortal): Provider[] {
  const settings = portal.providers;
  return [
    email(portal),
    ...(settings.github ? [github(portal, settings.github)] : []),
    ...(settings.oidc ? [oidc(settings.oidc)] : []),
  ];
}

export function signInMethods({ ctx, providers: { github, oidc } }: RunningPortal): SignInMethods {
  return {
    providers: [
      ...(github ? [{ id: "github" as const, name: "GitHub" }] : []),
      ...(oidc ? [{ id: "oidc" as const, name: oidc.name }] : []),
    ],
    mail: ctx.mailer.medium,
  };
}
