import { z } from "zod";
import { list, whole } from "./read";

const proxy = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], {
  error: "must be addresses, or ranges such as 10.1.0.0/16",
});

export const frontVariables = {
  ASSAY_TRUSTED_PROXIES: list(proxy).default([]),
  ASSAY_REQUESTS_PER_MINUTE: whole(0, 1_000_000).default(0),
  ASSAY_METRICS_TOKEN: z
    .string()
    .regex(/^[\x21-\x7e]{24,}$/, "must be at least 24 printable ASCII characters, with no spaces")
    .optional(),
  ASSAY_DRAIN_SEC: whole(0, 600).default(0),
  ASSAY_SHUTDOWN_SEC: whole(0, 3600).default(20),
};

export const frontSettings = (env: z.output<z.ZodObject<typeof frontVariables>>) => ({
  /** Whose X-Forwarded-For is believed, beside this machine's own. */
  trustedProxies: env.ASSAY_TRUSTED_PROXIES,
  /** For each client's address. 0 is no limit. */
  requestsPerMinute: env.ASSAY_REQUESTS_PER_MINUTE,
  metricsToken: env.ASSAY_METRICS_TOKEN ?? null,
  /** How long a portal that is told to stop goes on serving, while it says that it is not ready. */
  drainSec: env.ASSAY_DRAIN_SEC,
  /** How long it then waits for open requests. */
  shutdownSec: env.ASSAY_SHUTDOWN_SEC,
});
