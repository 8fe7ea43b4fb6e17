import { desc, eq } from "drizzle-orm";
import type { MonitorFlagView } from "@/lib/contracts/api/run-rubrics";
import { Refusal } from "@/lib/contracts/errors";
import { canBeRuledOn } from "@/lib/contracts/review";
import { flagRulings, runAudits, users } from "@/lib/db";
import type { UserActor } from "../actor";
import { audit } from "../audit";
import type { Context, Transaction } from "../context";
import { notifyLab } from "../notices/notify";
import { changeRun, type Run } from "../runs/settle";
import { recordDecisions, reviewedFlags } from "./flags";
import { standingAudits } from "./marks";
import { placeOf, type Placed } from "./subject";

export function requireRulable({ status }: Run): void {
  if (canBeRuledOn(status)) return;
  throw new Refusal(
    "conflict",
    `Only a run that was graded, has failed or is held can be disqualified. This one is ${status}.`,
  );
}

/** Newest first. */
export async function readRulings({ db }: Context, runId: string) {
  const rows = await db
    .select({ ruling: flagRulings, by: users.name })
    .from(flagRulings)
    .innerJoin(users, eq(users.id, flagRulings.userId))
    .where(eq(flagRulings.runId, runId))
    .orderBy(desc(flagRulings.id));
  return rows.map(({ ruling, by }) => ({
    ...ruling,
    by,
    disqualifies: ruling.statusBefore !== "disqualified",
  }));
}

export async function standingRuling(ctx: Context, { id, status }: Pick<Run, "id" | "status">) {
  const [last] = status === "disqualified" ? await readRulings(ctx, id) : [];
  return last?.disqualifies ? last : undefined;
}

function recordRuling(ctx: Transaction, by: UserActor, run: Run, reason: string, flag?: MonitorFlagView) {
  return ctx.db.insert(flagRulings).values({
    ...{ runId: run.id, flag, reason, userId: by.userId, createdAt: ctx.clock.now() },
    ...{ statusBefore: run.status, detailBefore: run.detail },
  });
}

interface Grounds {
  reason: string;
  flag?: MonitorFlagView;
}

/** The run is locked, and the caller logs the act. It keeps its grades, so that a reinstatement leaves it was, but for an audit. */
export async function strike(
  ctx: Transaction,
  by: UserActor,
  entryId: string,
  run: Run,
  { reason, flag }: Grounds,
): Promise<void> {
  requireRulable(run);
  const runId = run.id;
  await recordRuling(ctx, by, run, reason, flag);
  const detail = flag ? `A maintainer confirmed its use of ${flag.address}.` : null;
  await changeRun(ctx, run, { status: "disqualified", detail });
  if ((await standingAudits(ctx, eq(runAudits.runId, runId))).has(runId))
    await ctx.db.insert(runAudits).values({
      ...{ runId, entryId, userId: by.userId, createdAt: ctx.clock.now() },
      ...{ gradeId: null, note: "The run was disqualified." },
    });
  await notifyLab(ctx, { runId, kind: "disqualified" });
}

export async function disqualify(
  ctx: Transaction,
  by: UserActor,
  placed: Placed,
  run: Run,
  grounds: Grounds,
) {
  const { reason, flag } = grounds;
  await strike(ctx, by, placed.entry.id, run, grounds);
  await audit(ctx, by, "run.disqualified", run.id, { ...placeOf(placed), address: flag?.address, reason });
}

/** The run is locked. What was confirmed is dismissed, so that it does not come back to the queue. */
export async function reinstate(ctx: Transaction, by: UserActor, placed: Placed, run: Run, reason: string) {
  const ruling = await standingRuling(ctx, run);
  if (!ruling) throw new Refusal("conflict", whyNoRuling(run));
  await recordRuling(ctx, by, run, reason);
  await changeRun(ctx, run, { status: ruling.statusBefore, detail: ruling.detailBefore });
  const confirmed = (await reviewedFlags(ctx, [run.id])).filter(({ state }) => state === "confirmed");
  await recordDecisions(ctx, by, confirmed, "dismissed", reason);
  await notifyLab(ctx, { runId: run.id, kind: "reinstated" });
  await audit(ctx, by, "run.reinstated", run.id, { ...placeOf(placed), reason });
}

export const whyNoRuling = ({ status }: Run) =>
  status === "disqualified"
    ? "This run was never made: it would have extended or repeated a disqualified run. The ruling is on that one."
    : `No disqualification stands on this run. It is ${status}.`;
