import { availableParallelism, homedir } from "node:os";
import path from "node:path";
import { z } from "zod";
import { isLoopback } from "@/lib/contracts/address";
import { describeIssues, hashSchema, idSchema, webUrlSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";

type Variables = Record<string, string | undefined>;

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
};
const port = whole(0, 65535);
const flag = z.stringbool({ error: "must be true or false" });
const text = z.string().optional();
const origin = webUrlSchema.transform((url) => url.replace(/\/+$/, ""));
const list = <T extends z.ZodType<string, string>>(item: T) =>
  z
    .string()
    .transform((value) => value.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item));

function read<Shape extends z.ZodRawShape>(shape: Shape, variables: Variables) {
  const set = Object.entries(variables).filter(([, value]) => value?.trim());
  const given = Object.fromEntries(set.map(([name, value]) => [name, value?.trim()]));
  const parsed = z.object(shape).safeParse(given);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.map((issue) =>
    String(issue.path[0]) in given ? issue : { ...issue, message: "must be set" },
  );
  throw new Refusal("invalid", `A setting is wrong. ${describeIssues({ issues })}.`);
}

/** Settings that only make sense together: all of them, or none. */
function group<Name extends string>(values: Record<string, unknown>, names: Name[]) {
  const missing = names.filter((name) => values[name] === undefined);
  if (missing.length === names.length) return null;
  if (missing.length > 0) {
    throw new Refusal("invalid", `${names.join(", ")} go together, but ${missing.join(", ")} is not set.`);
  }
  return values as Record<Name, string>;
}

const shared = {
  ASSAY_DATA_DIR: z.string().default("./data"),
  ASSAY_ALLOW_HTTP: flag.default(false),
  ASSAY_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("warn"),
};

export function portalSettings(variables: Variables = process.env) {
  const env = read(
    {
      ...shared,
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
  const smtp = group(env, ["ASSAY_SMTP_URL", "ASSAY_MAIL_FROM"]);
  const github = group(env, ["ASSAY_GITHUB_ID", "ASSAY_GITHUB_SECRET"]);
  const oidc = group(env, ["ASSAY_OIDC_ISSUER", "ASSAY_OIDC_ID", "ASSAY_OIDC_SECRET"]);
  return {
    port: env.PORT,
    host: env.HOST,
    publicUrl: env.ASSAY_PUBLIC_URL ?? null,
    dataDir: path.resolve(env.ASSAY_DATA_DIR),
    databaseUrl: env.DATABASE_URL ?? null,
    secret: env.ASSAY_SECRET ?? null,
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

export function runnerSettings(variables: Variables = process.env) {
  const env = read(
    {
      ...shared,
      ASSAY_URL: origin,
      ASSAY_RUNNER_ID: idSchema,
      ASSAY_RUNNER_SECRET: list(
        z.string().regex(/^whsec_[A-Za-z0-9+/]{32,}={0,2}$/, "must be a whsec_ secret"),
      ),
      ASSAY_RUNNER_HOST: z.string().default("127.0.0.1"),
      ASSAY_RUNNER_PORT: port.default(0),
      ASSAY_RUNNER_URL: origin.optional(),
      ASSAY_RUNNER_SLOTS: whole(1, 1024).default(Math.min(availableParallelism(), 4)),
      ASSAY_RUNNER_TRUSTED: list(hashSchema).default([]),
      ASSAY_SANDBOX: z.enum(["auto", "bubblewrap", "podman", "docker", "none"]).default("auto"),
      ASSAY_SANDBOX_IMAGE: text,
      ASSAY_SANDBOX_FOLDERS: list(z.string().regex(/^\/[^/]/, "must be a full path, and not /")).default([]),
      ASSAY_SANDBOX_UID: whole(1, 2 ** 31 - 1).default(60999),
      ASSAY_RUNNER_CACHE_MB: whole(0, 2 ** 31 - 1).default(4096),
    },
    variables,
  );
  return {
    portalUrl: env.ASSAY_URL,
    id: env.ASSAY_RUNNER_ID,
    /** More than one while a rotation overlaps. */
    secrets: env.ASSAY_RUNNER_SECRET,
    host: env.ASSAY_RUNNER_HOST,
    port: env.ASSAY_RUNNER_PORT,
    /** The address that the portal calls, where that is not the one listened on. */
    url: env.ASSAY_RUNNER_URL ?? null,
    slots: env.ASSAY_RUNNER_SLOTS,
    /** Content hashes of the agents and tasks that may run with no sandbox. */
    trusted: env.ASSAY_RUNNER_TRUSTED,
    sandbox: env.ASSAY_SANDBOX,
    image: env.ASSAY_SANDBOX_IMAGE ?? null,
    /** Host folders that bubblewrap shows read-only, beyond the system's. */
    folders: env.ASSAY_SANDBOX_FOLDERS.map((folder) => path.resolve(folder)),
    /** The user and group that a runner started as root gives its sandboxes. */
    sandboxUid: env.ASSAY_SANDBOX_UID,
    cacheMb: env.ASSAY_RUNNER_CACHE_MB,
    /** The runner keeps its own files in `runner/` under this, and hides all of it from agents. */
    dataDir: path.resolve(env.ASSAY_DATA_DIR),
    allowHttp: env.ASSAY_ALLOW_HTTP,
    logLevel: env.ASSAY_LOG_LEVEL,
  };
}
export type RunnerSettings = ReturnType<typeof runnerSettings>;

export function clientSettings(variables: Variables = process.env) {
  const env = read(
    {
      ASSAY_URL: origin.optional(),
      ASSAY_TOKEN: text,
      ASSAY_ALLOW_HTTP: shared.ASSAY_ALLOW_HTTP,
      XDG_CONFIG_HOME: text,
    },
    variables,
  );
  return {
    url: env.ASSAY_URL ?? null,
    token: env.ASSAY_TOKEN ?? null,
    allowHttp: env.ASSAY_ALLOW_HTTP,
    loginFile: path.join(env.XDG_CONFIG_HOME ?? path.join(homedir(), ".config"), "assay", "login.json"),
  };
}

const HOST_VARIABLES =
  /^(PATH|HOME|USER|LANG|TMPDIR|XDG_\w+|DOCKER_\w+|CONTAINERS?_\w+|DBUS_SESSION_BUS_ADDRESS)$/;

/** What a program such as podman needs to find itself and its settings. It holds none of Assay's secrets. */
export function hostVariables(): Record<string, string> {
  return pick(HOST_VARIABLES);
}

/** What the local runner inherits from the portal that starts it. */
export function localRunnerVariables(): Record<string, string> {
  return { ...hostVariables(), ...pick(/^ASSAY_(SANDBOX(_\w+)?|RUNNER_SLOTS|RUNNER_CACHE_MB|LOG_LEVEL)$/) };
}

function pick(names: RegExp): Record<string, string> {
  return Object.fromEntries(
    Object.entries(process.env).filter(
      (pair): pair is [string, string] => names.test(pair[0]) && pair[1] !== undefined,
    ),
  );
}
