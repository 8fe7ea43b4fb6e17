import { errorCode, Refusal } from "@/lib/contracts/errors";
import type { Context } from "./context";

const RETRY_AFTER_SEC = { down: 2, "database-full": 10, "disk-full": 10 };
const LOG_EVERY_MS = 60_000;

export type Outage = keyof typeof RETRY_AFTER_SEC;

const DETAILS: Record<Outage, string> = {
  down: "The portal's database does not answer. Try again shortly.",
  "database-full":
    "The disk of the portal's database is full. Tell a maintainer, and try again once there is room.",
  "disk-full": "The portal's disk is full. Tell a maintainer, and try again once there is room.",
};

/** The driver's own; then PostgreSQL's for a lost connection, a stop or start, no free connection, and a standby. */
const DATABASE_DOWN =
  /^(CONNECTION_(CLOSED|DESTROYED|ENDED)|CONNECT_TIMEOUT|0800[0136]|57P0[123]|53300|25006)$/;
const NETWORK = /^(ECONNRESET|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH)$/;

function isNetworkFault(error: Error): boolean {
  const { syscall, code = "" } = error as NodeJS.ErrnoException;
  // With no system call, a reset is a client that left in mid-upload.
  return (
    code === "ECONNREFUSED" ||
    (!!syscall && (["connect", "getaddrinfo"].includes(syscall) || NETWORK.test(code)))
  );
}

/** Which fault of the machines this is, if it is one that passes and is no bug. */
export function outageOf(error: unknown): Outage | null {
  // The driver's network errors come bare or under their query. Mail, S3 and fetch wrap theirs otherwise.
  for (let depth = 0, ofDatabase = true; error instanceof Error && depth < 5; depth++) {
    const code = errorCode(error) ?? "";
    if (code === "ENOSPC" || code === "EDQUOT") return "disk-full";
    if (code === "53100") return "database-full";
    const panicked = "severity" in error && error.severity === "PANIC";
    if (panicked || DATABASE_DOWN.test(code) || (ofDatabase && isNetworkFault(error))) return "down";
    ofDatabase = "query" in error;
    error = error.cause;
  }
  return null;
}

/** What one portal has met. */
export class Outages {
  /** How often its database has failed it. Runners may have been unable to renew their leases each time. */
  ofDatabase = 0;
  readonly loggedAt = new Map<Outage, number>();
}

/** Counts an outage, and gives what to tell the caller. Null for any other error. A lasting one is logged once a minute. */
export function noteOutage({ flow: { outages }, clock, log }: Context, err: unknown): Refusal | null {
  const outage = outageOf(err);
  if (!outage) return null;
  if (outage !== "disk-full") outages.ofDatabase++;
  const now = clock.now().getTime();
  if (now - (outages.loggedAt.get(outage) ?? -Infinity) >= LOG_EVERY_MS) {
    outages.loggedAt.set(outage, now);
    log.error({ err, outage }, DETAILS[outage]);
  }
  return new Refusal("unavailable", DETAILS[outage], { cause: err, retryAfterSec: RETRY_AFTER_SEC[outage] });
}

/** For work that no request waits on. */
export function logFailure(ctx: Context, err: unknown, message: string): void {
  if (!noteOutage(ctx, err)) ctx.log.error({ err }, message);
}
