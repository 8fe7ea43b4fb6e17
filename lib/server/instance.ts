import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import { isRefusal, type Refusal } from "@/lib/contracts/errors";
import { instances, type Terms } from "@/lib/db";
import { connectionName } from "@/lib/db/peers";
import { connectPostgres } from "@/lib/db/postgres";
import type { Context } from "@/lib/services/context";
import { Presence } from "@/lib/services/instances/presence";
import { redeliverAll } from "@/lib/services/messages/redeliver";
import { logFailure } from "@/lib/services/outages";
import { clock } from "./clock";
import type { Closers } from "./closers";
import { ownPath } from "./root";

const BEAT_EVERY_MS = 2000;
const LEAVE_WAIT_MS = 2000;
const BELL_CHANNEL = "assay_bell";

interface Options {
  databaseUrl: string;
  port: number;
  terms: Terms;
  log: Logger;
}

/** This process, as one of the portals that may share a PostgreSQL database. */
export function createInstance({ databaseUrl, port, terms, log }: Options, closers: Closers) {
  const self = { id: randomUUID(), name: `${hostname()}:${port}`, terms };
  const name = connectionName(self.id);
  const { client, db } = connectPostgres(databaseUrl, { name, max: 1 });
  const presence = new Presence({ db, log, clock }, self, ownPath("drizzle"));
  const stop = new AbortController();
  let portal: Context | undefined;
  let beating: Promise<void> | undefined;
  let expel: (why: Refusal) => void;
  const expelled = new Promise<Refusal>((resolve) => (expel = resolve));

  async function keepBeating(): Promise<void> {
    while (await sleep(BEAT_EVERY_MS, true, stop).catch(() => false)) {
      try {
        // A portal that died may have been delivering.
        if ((await presence.beat()) > 0 && portal) await redeliverAll(portal);
      } catch (error) {
        if (isRefusal(error) && error.code === "conflict") return expel(error);
        if (portal && !stop.signal.aborted)
          logFailure(portal, error, "The portal could not say that it is running");
      }
    }
  }

  closers.add(async () => {
    stop.abort();
    // If this fails, the others find that its connections are gone.
    const left = beating?.then(() => presence.leave()).catch(() => undefined);
    await Promise.race([left, sleep(LEAVE_WAIT_MS, null, { ref: false })]);
    await client.end({ timeout: 0 });
  });

  return {
    connectionName: name,
    /** Settles if it was cut off, and may not join again. It must then stop. */
    expelled,

    async join(): Promise<void> {
      await presence.join();
      beating = keepBeating();
    },

    /** Shares the bell, and then does `prepare` while no other portal does. */
    async start<Result>(ctx: Context, prepare: (amongOthers: boolean) => Promise<Result>): Promise<Result> {
      portal = ctx;
      const { bell } = ctx.queue;
      await client.listen(BELL_CHANNEL, (runnerId) => bell.hear(runnerId));
      // One that is lost costs a second: a poll also looks for itself.
      bell.shareBy((runnerId) => void client.notify(BELL_CHANNEL, runnerId).catch(() => undefined));
      return ctx.db.transaction(async (holder) => {
        await holder.execute(sql`select pg_advisory_xact_lock(hashtext('start'))`);
        return prepare((await ctx.db.$count(instances)) > 1);
      });
    },
  };
}

export type Instance = ReturnType<typeof createInstance>;
