import { eq, gt } from "drizzle-orm";
import { blobHolds, only } from "@/lib/db";
import type { Context } from "../context";

type Holder = Pick<Context, "db" | "clock">;

/** Long enough to outlast a restart of the database, or a dump that has the embedded one to itself. */
const HOLD_MS = 60 * 60 * 1000;
const RENEW_EVERY_MS = 60 * 1000;

/**
 * No portal removes a blob while `work` runs, so all that the database names at any moment of it can be read until it
 * ends. Call it outside any transaction. If the process dies, the hold lapses.
 */
export async function holdingBlobs<Result>(
  { db, clock }: Holder,
  reason: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const term = () => ({ expiresAt: new Date(clock.now().getTime() + HOLD_MS) });
  const { id } = only(
    await db
      .insert(blobHolds)
      .values({ reason, ...term() })
      .returning(),
  );
  const it = eq(blobHolds.id, id);
  const passOver = () => undefined;
  const renewal = setInterval(
    () => void db.update(blobHolds).set(term()).where(it).catch(passOver),
    RENEW_EVERY_MS,
  );
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    await db.delete(blobHolds).where(it).catch(passOver);
  }
}

/** The reason of a hold that is in force. */
export async function heldFor({ db, clock }: Holder): Promise<string | null> {
  const [hold] = await db.select().from(blobHolds).where(gt(blobHolds.expiresAt, clock.now())).limit(1);
  return hold?.reason ?? null;
}
