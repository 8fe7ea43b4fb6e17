import { availableParallelism } from "node:os";
import path from "node:path";
import { z } from "zod";
import { hashSchema, idSchema, webUrlSchema } from "@/lib/contracts/common";
import { providerSchema } from "@/lib/contracts/models";
import { allowedHostSchema } from "@/lib/contracts/network";
import { usualKeyName } from "@/lib/contracts/secrets";
import { flag, list, origin, port, read, shared, text, variableValue, type Variables, whole } from "./read";
import { referenceSettings, referenceVariables } from "./references";
import { schedulerSettings, schedulerVariables } from "./scheduler";

const WELL_KNOWN = new Map([
  ["openai", "https://api.openai.com/v1"],
  ["anthropic", "https://api.anthropic.com/v1"],
]);

const upstream = z
  .string()
  .transform((given) => {
    const [provider = "", ...rest] = given.split("=");
    return { provider, url: rest.join("=") || (WELL_KNOWN.get(provider) ?? "") };
  })
  .pipe(z.object({ provider: providerSchema, url: origin }));

const mirror = webUrlSchema.refine(
  (url) => !/^[^/]*\/\/[^/]*@/.test(url),
  "must hold no password, as agents see it",
);

const dataset = z
  .string()
  .regex(
    /^[a-z0-9][a-z0-9_-]{0,63}=\/[^/:][^:]*$/,
    "must be a name in lower case and a full path, as in images=/srv/images",
  )
  .transform((given) => [given.slice(0, given.indexOf("=")), given.slice(given.indexOf("=") + 1)] as const);

const substitute = z
  .string()
  .regex(
    /^[a-z0-9][\w.:@/-]{0,299}=[a-z0-9][\w.:@/-]{0,299}$/i,
    "must be two images, as in python:3.10-slim=localhost/python",
  )
  .transform((given) => given.split("=") as [wanted: string, used: string]);

const range = z.union([z.cidrv4(), z.cidrv6()]);
const privateHost = z
  .string()
  .refine(
    (given) => range.safeParse(given).success || allowedHostSchema.safeParse(given).success,
    "must be a host, a host and a port, or a range such as 10.1.0.0/16",
  );

/** For a command that asks models with no portal, on its user's own keys. */
export function ownModelSettings(variables: Variables = process.env) {
  const { ASSAY_UPSTREAMS: listed } = read({ ASSAY_UPSTREAMS: list(upstream).default([]) }, variables);
  return {
    upstreams: new Map([...WELL_KNOWN, ...listed.map(({ provider, url }) => [provider, url] as const)]),
    keyOf: (provider: string) => variables[usualKeyName(provider)]?.trim() || undefined,
  };
}

const NOT_FOR_JOBS = /^ASSAY_(RUNNER_(SECRET|HOST|PORT|URL|POLL|SLOTS|TRUSTED)|DATA_DIR|GPUS)$/;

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
      ASSAY_RUNNER_SLOTS: whole(1, 1024).optional(),
      ASSAY_RUNNER_TRUSTED: list(hashSchema).default([]),
      ASSAY_SANDBOX: z.enum(["auto", "bubblewrap", "podman", "docker", "none"]).default("auto"),
      ASSAY_SANDBOX_IMAGE: text,
      ASSAY_SANDBOX_FOLDERS: list(z.string().regex(/^\/[^/]/, "must be a full path, and not /")).default([]),
      ASSAY_SANDBOX_UID: whole(1, 2 ** 31 - 1).default(60999),
      ASSAY_SANDBOX_MAPPED_UID: whole(65_536, 2 ** 31 - 65_537).default(2_000_000_000),
      ASSAY_IMAGE_SUBSTITUTES: list(substitute).default([]),
      ASSAY_IMAGE_CACHE_MB: whole(0, 2 ** 31 - 1).default(20_480),
      ASSAY_BUILD_NETWORK: z.enum(["default", "host", "none"]).default("default"),
      ASSAY_RUNNER_CACHE_MB: whole(0, 2 ** 31 - 1).default(4096),
      ASSAY_INSTALL_CACHE_MB: whole(0, 2 ** 31 - 1).default(65_536),
      ASSAY_DATASETS: list(dataset)
        .refine((given) => given.length <= 200, "must list at most 200 data sets")
        .refine(
          (given) => new Set(given.map(([name]) => name)).size === given.length,
          "must give each name once",
        )
        .default([]),
      ASSAY_RUNNER_POLL: flag.default(false),
      ASSAY_UPSTREAMS: list(upstream).default([]),
      ASSAY_GPUS: list(
        z
          .string()
          .regex(/^(all|none|\d+|GPU-[0-9a-f-]+)$/i, "must be all, none, or the devices' numbers or UUIDs"),
      ).default(["all"]),
      ASSAY_PRIVATE_HOSTS: list(privateHost).default([]),
      ASSAY_SETUP_ALLOW: list(allowedHostSchema).default(["package-indexes"]),
      ASSAY_NPM_REGISTRY: mirror.optional(),
      ASSAY_PIP_INDEX: mirror.optional(),
      ...referenceVariables,
      ...schedulerVariables,
      ASSAY_CHECKPOINT_SEC: whole(1, 86_400).default(900),
      ASSAY_PAUSE_SEC: whole(1, 30 * 86_400).default(3600),
    },
    variables,
  );
  const passedOn = Object.keys(env).flatMap((name) => {
    const value = variableValue(name, variables);
    return value && !(name in schedulerVariables) && !NOT_FOR_JOBS.test(name) ? [[name, value] as const] : [];
  });
  const scheduler = schedulerSettings(env, Object.fromEntries(passedOn));
  return {
    scheduler,
    portalUrl: env.ASSAY_URL,
    id: env.ASSAY_RUNNER_ID,
    /** More than one while a rotation overlaps. */
    secrets: env.ASSAY_RUNNER_SECRET,
    host: env.ASSAY_RUNNER_HOST,
    port: env.ASSAY_RUNNER_PORT,
    /** The address that the portal calls, where that is not the one listened on. */
    url: env.ASSAY_RUNNER_URL ?? null,
    slots: env.ASSAY_RUNNER_SLOTS ?? (scheduler ? 16 : Math.min(availableParallelism(), 4)),
    /** Content hashes of the agents and tasks that may run with no sandbox. */
    trusted: env.ASSAY_RUNNER_TRUSTED,
    sandbox: env.ASSAY_SANDBOX,
    image: env.ASSAY_SANDBOX_IMAGE ?? null,
    /** Host folders that bubblewrap shows read-only, beyond the system's. */
    folders: env.ASSAY_SANDBOX_FOLDERS.map((folder) => path.resolve(folder)),
    /** The user and group that a runner started as root gives its sandboxes. */
    sandboxUid: env.ASSAY_SANDBOX_UID,
    /** The first of the 65,536 ids that a root runner's Podman gives the users of a task that runs as root. */
    firstMappedId: env.ASSAY_SANDBOX_MAPPED_UID,
    imageSubstitutes: env.ASSAY_IMAGE_SUBSTITUTES,
    imageCacheMb: env.ASSAY_IMAGE_CACHE_MB,
    buildNetwork: env.ASSAY_BUILD_NETWORK,
    cacheMb: env.ASSAY_RUNNER_CACHE_MB,
    installCacheMb: env.ASSAY_INSTALL_CACHE_MB,
    /** Each data set's folder, by its name. */
    datasets: new Map(env.ASSAY_DATASETS),
    /** It fetches its messages, and listens on no port. */
    poll: env.ASSAY_RUNNER_POLL,
    /** Each provider's base address, such as https://api.openai.com/v1. */
    upstreams: new Map(env.ASSAY_UPSTREAMS.map(({ provider, url }) => [provider, url])),
    gpus: env.ASSAY_GPUS,
    /** Hosts and ranges that agents may reach although they are private, if their track allows it. */
    privateHosts: env.ASSAY_PRIVATE_HOSTS,
    /** What an agent's set-up may reach, on any track. */
    setupAllow: env.ASSAY_SETUP_ALLOW,
    mirrors: { npm: env.ASSAY_NPM_REGISTRY ?? null, pip: env.ASSAY_PIP_INDEX ?? null },
    references: referenceSettings(env),
    checkpointSec: env.ASSAY_CHECKPOINT_SEC,
    /** How long a paused run keeps its place here, before it is saved and handed back. */
    pauseSec: env.ASSAY_PAUSE_SEC,
    /** The runner keeps its own files in `runner/` under this, and hides all of it from agents. */
    dataDir: path.resolve(env.ASSAY_DATA_DIR),
    allowHttp: env.ASSAY_ALLOW_HTTP,
    logLevel: env.ASSAY_LOG_LEVEL,
  };
}
export type RunnerSettings = ReturnType<typeof runnerSettings>;
