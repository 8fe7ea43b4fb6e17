import type { Logger } from "pino";
import type { BlobStore } from "@/lib/blobs";
import type { Db } from "@/lib/db";
import type { Mailer } from "@/lib/mail";
import type { DeliveryQueue } from "@/lib/queue";
import type { Caches } from "./cache/caches";
import type { Flow } from "./flow";
import type { Calculator } from "./jobs/calculator";

export interface Clock {
  now(): Date;
}

export interface Policy {
  /** The portal's address, with no trailing slash. */
  publicUrl: string;
  /** Whether a runner may be reached over plain HTTP beyond loopback. */
  allowHttp: boolean;
  leaseSec: number;
  /** The wait before a run is offered again, for each fault of ours that it has met. */
  retryDelaySec: number;
  /** Content hashes of the bundled agents and tasks: all that may run with no sandbox. */
  bundled: ReadonlySet<string>;
  /** The folder that holds the ready agents. */
  agentsDir: string;
  manualDir: string;
  migrationsDir: string;
}

export interface Context {
  db: Db;
  blobs: BlobStore;
  queue: DeliveryQueue;
  mailer: Mailer;
  calculator: Calculator;
  /** They read through the outer database, so they are not for use in a transaction. */
  caches: Caches;
  flow: Flow;
  clock: Clock;
  fetch: typeof fetch;
  log: Logger;
  policy: Policy;
  /** The installation's secret, from which each key is derived. */
  secret: string;
  /** What stored secrets are encrypted under, newest first. With none, it is a key derived from `secret`. */
  masterKeys: readonly string[];
}

export interface Transaction extends Context {
  afterCommit(action: () => void): void;
}

export const isTransaction = (ctx: Context) => "afterCommit" in ctx;

/**
 * Name the callback's argument `ctx` too. That hides the outer database, which would deadlock PGlite if it
 * were used inside the transaction.
 */
export async function transact<Result>(
  ctx: Context,
  work: (ctx: Transaction) => Promise<Result>,
): Promise<Result> {
  const actions = new Set<() => void>();
  const result = await ctx.db.transaction((db) =>
    work({ ...ctx, db, afterCommit: (action) => actions.add(action) }),
  );
  for (const action of actions) action();
  return result;
}

/**
 * For a reply of several reads that must agree, as when a page stops refreshing on one of them. As in `transact`, use
 * only the callback's `ctx`, and keep it short: on the embedded database, all other requests wait.
 */
export const atOneMoment = <Result>(ctx: Context, read: (ctx: Context) => Promise<Result>) =>
  isTransaction(ctx)
    ? read(ctx)
    : ctx.db.transaction((db) => read({ ...ctx, db }), {
        isolationLevel: "repeatable read",
        accessMode: "read only",
      });

export const secondsFromNow = ({ clock }: Context, seconds: number) =>
  new Date(clock.now().getTime() + seconds * 1000);

export const HOUR_SEC = 3600;
export const DAY_SEC = 24 * HOUR_SEC;
