import { setImmediate as letOthersIn } from "node:timers/promises";
import { and, desc, eq, isNull, lte, or } from "drizzle-orm";
import { type Coverage, DETECTOR_TITLES, SCAN_SOURCES } from "@/lib/contracts/flags";
import { flags, pendingScans, scans } from "@/lib/db";
import { type Context, secondsFromNow, transact } from "../context";
import { noteOutage } from "../outages";
import { gatherDossier } from "./gather";
import type { Detection } from "./rules/detect";

export const MAX_SCAN_TRIES = 3;
/** The second try comes soon, as the first may only have met a crash of the portal. */
const FIRST_RETRY_SEC = 10;
export const RETRY_SEC = 600;
/** All scans take turns on one worker thread. */
const LANE = "run scans";

type Pending = typeof pendingScans.$inferSelect;
type Outcome = Detection & { coverage: Coverage[] };

const GIVEN_UP: Outcome = {
  flags: [],
  unfinished: [],
  coverage: SCAN_SOURCES.map((source) => ({
    ...{ source, examined: "failed" },
    note: `The scan failed ${MAX_SCAN_TRIES} times. The portal's log says why.`,
  })),
};

const isThis = ({ runId, ticket }: Pending) =>
  and(eq(pendingScans.runId, runId), eq(pendingScans.ticket, ticket));

/** Scans the runs that wait, one at a time, and gives how many. With none, it is one query. */
export async function scanPending(ctx: Context, signal?: AbortSignal): Promise<number> {
  let scanned = 0;
  for (let pending; !signal?.aborted && (pending = await takeNext(ctx));) {
    const { runId, tries } = pending;
    try {
      await store(
        ctx,
        pending,
        tries > MAX_SCAN_TRIES ? GIVEN_UP : await unlessStopped(examine(ctx, runId, signal), signal),
      );
      scanned++;
    } catch (err) {
      // A stop of the portal is no failed try.
      if (signal?.aborted)
        await ctx.db
          .update(pendingScans)
          .set({ tries: tries - 1, retryAt: null })
          .where(isThis(pending));
      else if (!noteOutage(ctx, err)) ctx.log.error({ err, runId }, "A run could not be scanned");
    }
    await letOthersIn();
  }
  return scanned;
}

/** The newest first, so that the old runs of an upgraded portal hold up no new one. */
async function takeNext(ctx: Context): Promise<Pending | undefined> {
  const isDue = or(isNull(pendingScans.retryAt), lte(pendingScans.retryAt, ctx.clock.now()));
  const [next] = await ctx.db
    .select()
    .from(pendingScans)
    .where(isDue)
    .orderBy(desc(pendingScans.ticket))
    .limit(1);
  if (!next) return undefined;
  const [taken] = await ctx.db
    .update(pendingScans)
    .set({
      tries: next.tries + 1,
      retryAt: secondsFromNow(ctx, next.tries === 0 ? FIRST_RETRY_SEC : RETRY_SEC),
    })
    .where(and(isThis(next), isDue))
    .returning();
  return taken ?? takeNext(ctx);
}

/** Opening a large workspace takes minutes, which a stop of the portal does not wait for. */
function unlessStopped<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = () => reject(new Error("The portal is stopping."));
    signal?.addEventListener("abort", stop);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", stop));
  });
}

async function examine(ctx: Context, runId: string, signal: AbortSignal | undefined): Promise<Outcome> {
  const { dossier, coverage } = await gatherDossier(ctx, runId, signal);
  signal?.throwIfAborted();
  const detection = await ctx.calculator.run("detect", dossier, LANE);
  if (detection.unfinished.length === 0) return { ...detection, coverage };
  const late = `These ran out of time: ${detection.unfinished.map((name) => DETECTOR_TITLES[name]).join("; ")}.`;
  const cutShort = (one: Coverage): Coverage =>
    ["usage", "grade"].includes(one.source) || ["absent", "failed"].includes(one.examined)
      ? one
      : { ...one, examined: "part", note: [one.note, late].filter(Boolean).join(" ") };
  return { ...detection, coverage: coverage.map(cutShort) };
}

async function store(ctx: Context, pending: Pending, { flags: raised, unfinished, coverage }: Outcome) {
  const { runId } = pending;
  const failed = coverage.some(({ examined }) => examined === "failed");
  await transact(ctx, async ({ db, clock }) => {
    const createdAt = clock.now();
    if (raised.length > 0)
      await db
        .insert(flags)
        .values(raised.map((flag) => ({ ...flag, runId, createdAt })))
        .onConflictDoNothing();
    const all = await db.select().from(flags).where(eq(flags.runId, runId)).orderBy(flags.id);
    const [last] = await db
      .select()
      .from(scans)
      .where(eq(scans.runId, runId))
      .orderBy(desc(scans.id))
      .limit(1);
    // What could not be looked for again is not cleared.
    const kept = failed || unfinished.length > 0 ? (last?.flagIds ?? []) : [];
    const flagIds = all
      .filter(
        ({ id, detector, key }) =>
          kept.includes(id) || raised.some((one) => one.detector === detector && one.key === key),
      )
      .map(({ id }) => id);
    await db.insert(scans).values({ runId, coverage, flagIds, createdAt });
    if (!failed || pending.tries >= MAX_SCAN_TRIES) await db.delete(pendingScans).where(isThis(pending));
  });
}
