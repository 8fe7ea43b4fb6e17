import path from "node:path";
import { z } from "zod";
import { isLoopback } from "@/lib/contracts/address";
import { webUrlSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { frontSettings, frontVariables } from "./front";
import { flag, group, list, origin, port, read, shared, text, type Variables, whole } from "./read";
import { s3Settings, s3Variables } from "./s3";

export function portalSettings(variables: Variables = process.env) {
  const env = read(
    {
      ...shared,
      ...s3Variables,
      ...frontVariables,
      PORT: port.default(3000),
      HOST: z.string().default("127.0.0.1"),
      DATABASE_URL: z
        .string()
        .regex(/^postgres(ql)?:\/\//, "must start with postgres://")
        .optional(),
      ASSAY_PUBLIC_URL: origin
        .refine((url) => !URL.canParse(url) || new URL(url).pathname === "/", "must have no path")
        .transform((url) => new URL(url).origin)
        .optional(),
      ASSAY_SECRET: z.string().min(32, "must be at least 32 characters").optional(),
      ASSAY_MASTER_KEYS: list(z.string().min(32, "must be at least 32 characters each")).default([]),
      ASSAY_ADMIN_TOKEN: z
        .string()
        .regex(/^[\x21-\x7e]+$/, "must be printable ASCII with no spaces")
        .optional(),
      ASSAY_MAINTAINER_EMAIL: z.email("must be an e-mail address").toLowerCase().optional(),
      ASSAY_LOCAL_RUNNER: flag.default(true),
      ASSAY_EXAMPLES: flag.default(true),
      ASSAY_PAGE_CACHE_MB: whole(0, 65536).default(64),
      ASSAY_SMTP_URL: z
        .url({ protocol: /^smtps?$/, error: "must start with smtp:// or smtps://" })
        .optional(),
      ASSAY_MAIL_FROM: text,
      ASSAY_GITHUB_ID: text,
      ASSAY_GITHUB_SECRET: text,
      ASSAY_GITHUB_URL: origin.optional(),
      ASSAY_OIDC_ISSUER: webUrlSchema.optional(),
      ASSAY_OIDC_ID: text,
      ASSAY_OIDC_SECRET: text,
      ASSAY_OIDC_NAME: z.string().default("single sign-on"),
    },
    variables,
  );
  if (
    env.ASSAY_ADMIN_TOKEN &&
    env.ASSAY_ADMIN_TOKEN.length < 24 &&
    (env.ASSAY_PUBLIC_URL || !isLoopback(env.HOST))
  ) {
    throw new Refusal(
      "invalid",
      "ASSAY_ADMIN_TOKEN must be at least 24 characters on a portal that others can reach.",
    );
  }
  if (
    env.ASSAY_METRICS_TOKEN &&
    [env.ASSAY_ADMIN_TOKEN, env.ASSAY_SECRET].includes(env.ASSAY_METRICS_TOKEN)
  ) {
    throw new Refusal(
      "invalid",
      "ASSAY_METRICS_TOKEN is the same as ASSAY_ADMIN_TOKEN or ASSAY_SECRET. Whatever scrapes the portal holds it, so give it one of its own.",
    );
  }
  const smtp = group(env, ["ASSAY_SMTP_URL", "ASSAY_MAIL_FROM"]);
  const github = group(env, ["ASSAY_GITHUB_ID", "ASSAY_GITHUB_SECRET"]);
  const oidc = group(env, ["ASSAY_OIDC_ISSUER", "ASSAY_OIDC_ID", "ASSAY_OIDC_SECRET"]);
  return {
    port: env.PORT,
    host: env.HOST,
    publicUrl: env.ASSAY_PUBLIC_URL ?? null,
    dataDir: path.resolve(env.ASSAY_DATA_DIR),
    databaseUrl: env.DATABASE_URL ?? null,
    s3: s3Settings(env),
    front: frontSettings(env),
    secret: env.ASSAY_SECRET ?? null,
    masterKeys: env.ASSAY_MASTER_KEYS,
    adminToken: env.ASSAY_ADMIN_TOKEN ?? null,
    maintainerEmail: env.ASSAY_MAINTAINER_EMAIL ?? null,
    localRunner: env.ASSAY_LOCAL_RUNNER,
    pageCacheMb: env.ASSAY_PAGE_CACHE_MB,
    examples: env.ASSAY_EXAMPLES,
    allowHttp: env.ASSAY_ALLOW_HTTP,
    logLevel: env.ASSAY_LOG_LEVEL,
    smtp: smtp && { url: smtp.ASSAY_SMTP_URL, from: smtp.ASSAY_MAIL_FROM },
    github: github && {
      clientId: github.ASSAY_GITHUB_ID,
      clientSecret: github.ASSAY_GITHUB_SECRET,
      enterpriseUrl: env.ASSAY_GITHUB_URL ?? null,
    },
    oidc: oidc && {
      issuer: oidc.ASSAY_OIDC_ISSUER,
      clientId: oidc.ASSAY_OIDC_ID,
      clientSecret: oidc.ASSAY_OIDC_SECRET,
      name: env.ASSAY_OIDC_NAME,
    },
  };
}
export type PortalSettings = ReturnType<typeof portalSettings>;
