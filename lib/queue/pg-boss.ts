import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import { hasCode } from "@/lib/contracts/errors";
import type { DeliveryQueue, RunSql } from ".";
import { Bell } from "./bell";

const QUEUE = "deliveries";
const AT_ONCE = 50;
const RETRIES = 8;
const POLL_MS = 1000;
const DEADLOCK = "40P01";

interface Job {
  messageId: string;
}

interface Options {
  runSql: RunSql;
  script: (text: string) => Promise<unknown[]>;
  /** The first wait before a retry; each later one is about twice the last. */
  retryDelaySec: number;
  onError: (error: unknown) => void;
}

export interface RunningQueue extends DeliveryQueue {
  /** `deliver` resolves to whether the message is done with; if not, it is tried again. */
  work(deliver: (messageId: string) => Promise<boolean>): void;
  stop(): Promise<void>;
}

/** Portals that create it at the same moment can deadlock. One goes on, and the others then find it made. */
async function createQueue(boss: PgBoss, triesLeft = 5): Promise<void> {
  try {
    await boss.createQueue(QUEUE);
  } catch (error) {
    const deadlocked = error instanceof Error && hasCode(error.cause, DEADLOCK);
    if (!deadlocked || triesLeft === 1) throw error;
    await createQueue(boss, triesLeft - 1);
  }
}

export async function startQueue({ runSql, script, retryDelaySec, onError }: Options): Promise<RunningQueue> {
  const boss = new PgBoss({
    db: {
      async executeSql(text, values?: unknown[]) {
        // pg-boss wraps its scripts in a transaction of their own, which `script` provides instead.
        const inner = /^\s*BEGIN;([^]*)COMMIT;\s*$/.exec(text)?.[1];
        return { rows: await (inner ? script(inner) : runSql(text, values ?? [])) };
      },
    },
    schedule: false,
  });
  boss.on("error", onError);
  await boss.start();
  await createQueue(boss);

  const bell = new Bell();
  const active = new Set<Promise<void>>();
  let alarm = new AbortController();
  let stopping = false;
  let working = Promise.resolve();

  // In place of pg-boss's own worker, where one slow runner would hold up a batch, and which does not await
  // its last queries, so that they can outlive the database.
  async function work(deliver: (messageId: string) => Promise<boolean>): Promise<void> {
    const settle = async ({ id, data }: PgBoss.Job<Job>) => {
      const done = await deliver(data.messageId).catch(onError);
      await (done ? boss.complete(QUEUE, id) : boss.fail(QUEUE, id));
    };
    while (!stopping) {
      alarm = new AbortController();
      const jobs = await boss.fetch<Job>(QUEUE, { batchSize: AT_ONCE - active.size });
      for (const job of jobs) {
        const settling: Promise<void> = settle(job)
          .catch(onError)
          .finally(() => active.delete(settling));
        active.add(settling);
      }
      if (active.size === AT_ONCE) await Promise.race(active);
      else await sleep(POLL_MS, null, alarm).catch(() => undefined);
    }
  }

  return {
    async add(transaction, messageId) {
      await boss.send(QUEUE, { messageId } satisfies Job, {
        db: { executeSql: async (text, values: unknown[]) => ({ rows: await transaction(text, values) }) },
        retryLimit: RETRIES,
        retryDelay: retryDelaySec,
        retryBackoff: retryDelaySec > 0,
        expireInSeconds: 60,
      });
    },
    bell,
    wake: () => alarm.abort(),
    work: (deliver) => void (working = work(deliver)),
    async stop() {
      stopping = true;
      bell.close();
      alarm.abort();
      await working;
      await Promise.all(active);
      await boss.stop();
    },
  };
}
